using System;
using Hindbrain;

/// <summary>Prints what each of a game's likely mistakes throws.</summary>
static class Misuse
{
    public static void Try()
    {
        using var arena = new Arena();
        using var host = new Host();
        using Level level = Yard.Make(arena), named = Level.Named(level.Hashes());
        Show(() => new Match(host.Address, named).Dispose());
        using var match = new Match(host.Address, level);
        Show(() => new Match(host.Address, named).Dispose());

        var torn = new Order { Idle = arena.Put(new Idle()), Hold = arena.Put(new Hold()) };
        Show(() => match.Declare(new Declarations { Orders = arena.Of(torn) }));
        Show(() => arena.Array<Entity>(2)[2].Id = 1);
        Show(() => new Entity().Own.Value.Armour = 1);
        match.Dispose();
        Show(() => match.Send(new Tick()));
    }

    static void Show(Action mistake)
    {
        try
        {
            mistake();
            Console.WriteLine("nothing");
        }
        catch (Exception error)
        {
            Console.WriteLine(error is HindbrainException ours ? ours.Code.ToString() : error.GetType().Name);
        }
    }
}
