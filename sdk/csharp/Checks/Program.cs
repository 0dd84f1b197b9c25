// Checks of the binding, run by ../tests. Each prints what it finds.
using System;

switch (args[0])
{
    case "layout":
        Layouts.PrintAssertions();
        break;
    case "garbage":
        Garbage.Measure();
        break;
    case "misuse":
        Misuse.Try();
        break;
    default:
        throw new ArgumentException($"there is no check called {args[0]}");
}
