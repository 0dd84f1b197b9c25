using Hindbrain;

static class Yard
{
    public static Level Make(Arena arena) => new Level(new LevelChunk
    {
        Meshes = arena.Of(new Mesh
        {
            Vertices = arena.Of<float>(-12, 0, -12, 12, 0, -12, 12, 0, 12, -12, 0, 12),
            Indices = arena.Of<uint>(0, 1, 2, 0, 2, 3),
        }),
    });
}
