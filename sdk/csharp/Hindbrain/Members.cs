// What the structs are made of. Each has the layout of its counterpart in hindbrain.h.
using System;
using System.Runtime.InteropServices;

namespace Hindbrain
{
    /// <summary>A bool of one byte, since C#'s own is not blittable.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct Flag
    {
        readonly byte value;

        Flag(bool value) => this.value = value ? (byte)1 : (byte)0;

        public static implicit operator Flag(bool value) => new Flag(value);

        public static implicit operator bool(Flag flag) => flag.value != 0;

        public override string ToString() => ((bool)this).ToString();
    }

    /// <summary>A value that may be absent. Assign a value to it, or <c>default</c>.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct Optional<T> where T : unmanaged
    {
        /// <summary>Zero if it is absent.</summary>
        public readonly T Value;
        public readonly Flag IsSet;

        Optional(T value) => (Value, IsSet) = (value, true);

        public static implicit operator Optional<T>(T value) => new Optional<T>(value);
    }

    /// <summary>The same for a bool.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct OptionalFlag
    {
        public readonly Flag Value;
        public readonly Flag IsSet;

        OptionalFlag(bool value) => (Value, IsSet) = (value, true);

        public static implicit operator OptionalFlag(bool value) => new OptionalFlag(value);
    }

    /// <summary>Text from <see cref="Arena.Text"/> or from the library.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct Text
    {
        internal readonly IntPtr Utf8;

        internal Text(IntPtr utf8) => Utf8 = utf8;

        /// <summary>A copy, which is garbage.</summary>
        public override string ToString() => Marshal.PtrToStringUTF8(Utf8) ?? "";
    }

    /// <summary>A struct from <see cref="Arena.Put"/> or from the library, or none.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly unsafe struct Ref<T> where T : unmanaged
    {
        readonly IntPtr place;

        internal Ref(IntPtr place) => this.place = place;

        public bool IsSet => place != IntPtr.Zero;

        public ref T Value =>
            ref *(IsSet ? (T*)place : throw new InvalidOperationException("it is not set"));
    }

    /// <summary>An array from an <see cref="Arena"/> or from the library.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly unsafe struct Slice<T> where T : unmanaged
    {
        readonly IntPtr first;
        readonly UIntPtr count;

        internal Slice(IntPtr first, int count) => (this.first, this.count) = (first, (UIntPtr)count);

        public int Length => (int)count;

        public ref T this[int index] => ref AsSpan()[index];

        public Span<T> AsSpan() => new Span<T>((void*)first, Length);

        public Span<T>.Enumerator GetEnumerator() => AsSpan().GetEnumerator();

        /// <summary>Its first <paramref name="length"/> elements.</summary>
        public Slice<T> Take(int length) => new Slice<T>(first, AsSpan().Slice(0, length).Length);
    }

    public partial struct Vec3
    {
        public Vec3(float x, float y, float z) => (X, Y, Z) = (x, y, z);
    }
}
