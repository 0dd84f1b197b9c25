// A bot walks up to a target and shoots it, in real time. With no address, Hindbrain runs in this process.
using System;
using System.Threading;
using Hindbrain;

const ulong BotId = 1, TargetId = 2;
const float FrameS = 0.05f;

using var arena = new Arena();
var floor = new Mesh
{
    Vertices = arena.Of<float>(-20, 0, -20, 20, 0, -20, 20, 0, 20, -20, 0, 20),
    Indices = arena.Of<uint>(0, 1, 2, 0, 2, 3),
};
using var level = new Level(new LevelChunk { Meshes = arena.Of(floor) });
var setup = new Setup
{
    Settings = arena.Put(new MatchSettings { Space = arena.Put(new Space { Axes = Axes.Unity }) }),
    Declarations = arena.Put(new Declarations
    {
        Weapons = arena.Of(new Weapon { Id = 1, Range = 10 }),
        Bots = arena.Of(new Bot { Id = BotId, Profile = arena.Text("veteran") }),
    }),
    InBackground = true,
};
using Match match = args.Length == 0 ? Match.Embedded(level, setup) : new Match(args[0], level, setup);

var bot = new Entity { Id = BotId, Team = 1 };
var target = new Entity { Id = TargetId, Team = 2, Position = new Vec3(2, 0, 13) };
for (ulong frame = 1; frame <= 600; frame++)
{
    double now = frame * FrameS;
    arena.Reset();
    Slice<CarriedWeapon> carried = arena.Array<CarriedWeapon>(1);
    carried[0].Weapon = 1;
    bot.Own = arena.Put(new OwnState { Weapons = carried });
    Slice<Entity> entities = arena.Array<Entity>(2);
    entities[0] = bot;
    entities[1] = target;
    match.Send(new Tick { Number = frame, TimeS = now, DelayS = FrameS, Entities = entities });

    match.Poll();
    while (match.TryTakeEvent(out Event change))
        Console.WriteLine($"{change.Kind} {change.Cause}");
    if (match.TryTakeControl(BotId, bot.Life, now, out Control control))
    {
        bot.Position.X += control.Velocity.X * FrameS;
        bot.Position.Z += control.Velocity.Z * FrameS;
        (bot.Yaw, bot.Elevation) = (control.Yaw, control.Elevation);
        if (control.Trigger && match.TryGetIntent(BotId, out Intent intent))
        {
            Console.WriteLine($"the bot fires from z = {bot.Position.Z:F1}: {intent.Status.Value.State}");
            return 0;
        }
    }
    Thread.Sleep(TimeSpan.FromSeconds(FrameS));
}
Console.Error.WriteLine("the bot never fired");
return 1;
