using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Text;

namespace Hindbrain
{
    /// <summary>
    /// Unmanaged memory for the arrays, text and nested structs of a message. What it gives lasts
    /// until <see cref="Reset"/> or <see cref="Dispose"/>. The library copies what it is passed, so
    /// reset the arena each tick: the memory is used again.
    /// </summary>
    public sealed unsafe class Arena : IDisposable
    {
        const int Alignment = 8;
        const int FirstBlockBytes = 16 * 1024;

        readonly List<IntPtr> fullBlocks = new List<IntPtr>();
        IntPtr block;
        long capacity, used;

        /// <summary>An array whose elements have every default.</summary>
        public Slice<T> Array<T>(int length) where T : unmanaged
        {
            if (length < 0)
                throw new ArgumentOutOfRangeException(nameof(length));
            return new Slice<T>(Zeroed(checked(length * sizeof(T))), length);
        }

        /// <summary>A copy of an array.</summary>
        public Slice<T> Copy<T>(ReadOnlySpan<T> elements) where T : unmanaged
        {
            Slice<T> copy = Array<T>(elements.Length);
            elements.CopyTo(copy.AsSpan());
            return copy;
        }

        /// <summary>The same, for loading: listing the elements makes garbage.</summary>
        public Slice<T> Of<T>(params T[] elements) where T : unmanaged => Copy<T>(elements);

        /// <summary>A copy of a struct.</summary>
        public Ref<T> Put<T>(in T value) where T : unmanaged
        {
            var copy = new Ref<T>(Zeroed(sizeof(T)));
            copy.Value = value;
            return copy;
        }

        /// <summary>A copy of a string. Null counts as empty.</summary>
        public Text Text(string text)
        {
            int bytes = Encoding.UTF8.GetByteCount(text ?? "");
            IntPtr place = Zeroed(bytes + 1);
            Encoding.UTF8.GetBytes(text.AsSpan(), new Span<byte>((void*)place, bytes));
            return new Text(place);
        }

        /// <summary>Takes back all that it gave, and keeps its largest block.</summary>
        public void Reset()
        {
            foreach (IntPtr full in fullBlocks)
                Marshal.FreeHGlobal(full);
            fullBlocks.Clear();
            used = 0;
        }

        public void Dispose()
        {
            Reset();
            Marshal.FreeHGlobal(block);
            (block, capacity) = (IntPtr.Zero, 0);
        }

        IntPtr Zeroed(int bytes)
        {
            long padded = ((long)bytes + Alignment - 1) / Alignment * Alignment;
            if (used + padded > capacity)
            {
                long larger = Math.Max(2 * capacity + padded, FirstBlockBytes);
                IntPtr next = Marshal.AllocHGlobal((IntPtr)larger);
                fullBlocks.Add(block);
                (block, capacity, used) = (next, larger, 0);
            }
            byte* place = (byte*)block + used;
            used += padded;
            new Span<byte>(place, bytes).Clear();
            return (IntPtr)place;
        }
    }
}
