using System;

namespace Hindbrain
{
    /// <summary>A level ready to upload. Matches go on after it is disposed.</summary>
    public sealed unsafe class Level : IDisposable
    {
        const int HashBytes = 32;

        internal void* Handle;

        /// <summary>Copies a level of any size. That takes time, so do it while loading.</summary>
        public Level(LevelChunk whole)
        {
            void* made;
            Native.Check(Native.hb_level_new_with_layout(Native.Layout, &whole, &made));
            Handle = made;
        }

        Level(void* handle) => Handle = handle;

        /// <summary>Names a level that the service already has, by its <see cref="Hashes"/>.</summary>
        public static Level Named(ReadOnlySpan<byte> hashes)
        {
            if (hashes.Length % HashBytes != 0)
                throw new ArgumentException($"each hash is {HashBytes} bytes", nameof(hashes));
            void* made;
            fixed (byte* first = hashes)
                Native.Check(Native.hb_level_named(first, (UIntPtr)(hashes.Length / HashBytes), &made));
            return new Level(made);
        }

        /// <summary>The SHA-256 of each chunk, one after the other.</summary>
        public byte[] Hashes()
        {
            UIntPtr count;
            void* first = Native.hb_level_hashes(Handle, &count);
            return new ReadOnlySpan<byte>(first, (int)count * HashBytes).ToArray();
        }

        public void Dispose()
        {
            Native.hb_level_free(Handle);
            Handle = null;
        }
    }
}
