// Plays the conformance script with the C# binding. ../README.md gives the steps and the output.
using System;
using System.Linq;
using System.Text;
using System.Threading;
using Hindbrain;

/// <summary>Play, and a Print for each struct, are in Script.cs.</summary>
static partial class Driver
{
    static readonly Arena arena = new Arena();
    static readonly StringBuilder output = new StringBuilder();
    static string[] arguments;
    static Match game;

    static void Main(string[] args)
    {
        arguments = args;
        Play();
        game.Dispose();
        Console.Write(output);
    }

    static void Open(LevelChunk whole, MatchSettings settings, Declarations declarations)
    {
        using var level = new Level(whole);
        game = new Match(arguments[0], level, new Setup
        {
            Settings = arena.Put(settings),
            Declarations = arena.Put(declarations),
            Token = arena.Text(arguments[1]),
            CaPem = arena.Text(arguments[2]),
            CertificatePem = arena.Text(arguments[3]),
            KeyPem = arena.Text(arguments[4]),
            ServerName = arena.Text(arguments[5]),
        });
        game.TryGetService(out Opened opened);
        Print("opened", opened);
        Write("\n");
    }

    static void Declare(Declarations declarations) => game.Declare(declarations);

    static void Step(Tick tick) => ShowAnswer(() => game.Step(tick));

    static void Send(Tick tick) => game.Send(tick);

    static void Receive() => ShowAnswer(game.Receive);

    static void Release(ulong bot, ulong fromTick) => game.Release(bot, fromTick);

    static void Poll() => ShowAnswer(() =>
    {
        Intents intents;
        while (!game.Poll(out intents))
            Thread.Sleep(1);
        return intents;
    });

    static void Control(ulong bot, uint life, double nowS)
    {
        Write($"control {(game.TryGetIntent(bot, out Intent intent) ? intent.Bot : 0)} {Bit(game.IsDormant(bot))}");
        if (game.TryTakeControl(bot, life, nowS, out Control c))
        {
            Write($" {c.Velocity.X:G9} {c.Velocity.Y:G9} {c.Velocity.Z:G9} {c.Yaw:G9} {c.Elevation:G9} {(int)c.Stance}");
            foreach (Flag flag in new[] { c.Trigger, c.Sights, c.Using, c.Press, c.Jump, c.Reload, c.UsePress })
                Write($" {Bit(flag)}");
            Write($" {Id(c.Weapon)} {Id(c.GameAction)} {Id(c.GameActionTarget)}");
        }
        Write("\n");
    }

    static void Events()
    {
        while (game.TryTakeEvent(out Event change))
        {
            bool lacksCause = change.Kind == EventKind.Lost && change.Cause.ToString() == "";
            Write($"event {(lacksCause ? "other" : change.Kind.ToString().ToLowerInvariant())}\n");
        }
        Write($"connected {Bit(game.IsConnected)}\n");
    }

    static void Restart()
    {
        Console.WriteLine(output.Append("restart"));
        output.Clear();
        Console.ReadLine();
    }

    static void ShowAnswer(Func<Intents> fetch)
    {
        try
        {
            Print("intents", fetch());
        }
        catch (HindbrainException error) when (error.Code == ResultCode.ErrorRefused)
        {
            Write($"refused {error.Message}");
        }
        Write("\n");
        arena.Reset();
    }

    static int Bit(bool flag) => flag ? 1 : 0;

    static string Id<T>(Optional<T> id) where T : unmanaged => id.IsSet ? id.Value.ToString() : "-1";

    static void Write(string text) => output.Append(text);

    static void Print<T>(string name, T value)
    {
        // By default Mono rounds numbers.
        string format = value is Enum ? "D" : value is float ? "G9" : value is double ? "G17" : null;
        Write($"{name}: {(format == null ? value.ToString() : ((IFormattable)value).ToString(format, null))} ");
    }

    static void Print(string name, float value) => Print(name, (double)value);

    static void Print(string name, Text text) =>
        Write($"{name}: \"{string.Concat(Encoding.UTF8.GetBytes(text.ToString()).Select(b => $"\\x{b:x2}"))}\" ");
}
