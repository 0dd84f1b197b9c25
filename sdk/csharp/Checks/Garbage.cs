using System;
using Hindbrain;

/// <summary>Prints the bytes that 1,000 ticks of 16 bots allocate, and how many controls they took.</summary>
static class Garbage
{
    const int Bots = 16, WarmUpTicks = 10, Ticks = 1000;

    public static void Measure()
    {
        using var arena = new Arena();
        using var host = new Host();
        using Level level = Yard.Make(arena);
        Slice<Bot> bots = arena.Array<Bot>(Bots);
        for (int i = 0; i < Bots; i++)
            bots[i].Id = (ulong)i;
        using var match = new Match(host.Address, level, new Setup
        {
            Settings = arena.Put(new MatchSettings { Lockstep = true, RouteCorners = 4 }),
            Declarations = arena.Put(new Declarations { Bots = bots }),
        });

        Play(match, arena, 0, WarmUpTicks);
        long before = GC.GetAllocatedBytesForCurrentThread();
        int controls = Play(match, arena, WarmUpTicks, Ticks);
        long bytes = GC.GetAllocatedBytesForCurrentThread() - before;
        Console.WriteLine($"{bytes} bytes for {controls} controls");
    }

    static int Play(Match match, Arena arena, int first, int count)
    {
        int controls = 0;
        for (int number = first; number < first + count; number++)
        {
            arena.Reset();
            Slice<Order> orders = arena.Array<Order>(1);
            orders[0] = new Order { Bot = (ulong)(number % Bots), Roam = arena.Put(new Roam()) };
            match.Declare(new Declarations { Orders = orders });

            Tick tick = Describe(arena, number);
            if (number % 2 == 0)
            {
                match.Step(tick);
            }
            else
            {
                match.Send(tick);
                if (!match.Poll())
                    match.Receive();
            }
            match.TryTakeEvent(out _);
            foreach (ref Entity body in tick.Entities)
            {
                bool isDriven = match.TryTakeControl(body.Id, body.Life, tick.TimeS, out _)
                    && match.TryGetIntent(body.Id, out Intent intent)
                    && intent.Status.Value.State != State.Unspecified;
                controls += isDriven && match.IsConnected && !match.IsDormant(body.Id) ? 1 : 0;
            }
        }
        return controls;
    }

    static Tick Describe(Arena arena, int number)
    {
        Slice<Entity> entities = arena.Array<Entity>(2 * Bots).Take(Bots);
        for (int i = 0; i < Bots; i++)
        {
            entities[i] = new Entity
            {
                Id = (ulong)i,
                Team = (uint)i % 2,
                Position = new Vec3(i - 8, 0, i % 2 * 8),
                Velocity = new Vec3(0, 0, 0),
                Own = arena.Put(new OwnState { Health = 80 }),
            };
        }
        Text trace = arena.Text("00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-00");
        return new Tick { Number = (ulong)number, TimeS = number * 0.05, Entities = entities, Traceparent = trace };
    }
}
