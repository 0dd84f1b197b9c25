using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;

namespace Hindbrain
{
    /// <summary>The C library. Its functions are in Native.g.cs.</summary>
    static unsafe partial class Native
    {
#if UNITY_IOS && !UNITY_EDITOR
        const string Library = "__Internal";
#else
        const string Library = "hindbrain_c";
#endif

        /// <summary>Holds the layout for as long as the program runs.</summary>
        static readonly Arena Lasting = new Arena();
        static readonly Ref<Slice<Extent>> Extents = MeasureLayout();

        /// <summary>The hb_layout of these structs, so that a later library still suits them.</summary>
        public static void* Layout
        {
            get
            {
                fixed (void* layout = &Extents.Value)
                    return layout;
            }
        }

        /// <summary>True for Ok and false for Nothing. An error is thrown.</summary>
        public static bool Check(ResultCode code) =>
            code >= 0 ? code == ResultCode.Ok : throw new HindbrainException(code, Read(hb_last_error()));

        public static string Read(void* text) => new Text((IntPtr)text).ToString();

        static Ref<Slice<Extent>> MeasureLayout()
        {
            var extents = new List<Extent>();
            MeasureAll(extents);
            return Lasting.Put(Lasting.Of(extents.ToArray()));
        }

        static Extent Measure<T>(string name, T* start, void* end) where T : unmanaged => new Extent
        {
            Name = Lasting.Text(name),
            Size = (UIntPtr)sizeof(T),
            Used = (UIntPtr)((byte*)end - (byte*)start),
        };

        [StructLayout(LayoutKind.Sequential)]
        struct Extent
        {
            public Text Name;
            public UIntPtr Size, Used;
        }
    }
}
