using System;

namespace Hindbrain
{
    /// <summary>A service on threads of this process. For local play, see Match.Embedded.</summary>
    public sealed unsafe class Host : IDisposable
    {
        void* handle;

        /// <summary>Waits until it is listening, on 127.0.0.1 only.</summary>
        public Host(HostOptions options = default)
        {
            void* made;
            Native.Check(Native.hb_host_start_with_layout(Native.Layout, &options, &made));
            handle = made;
            Address = Native.Read(Native.hb_host_address(handle));
        }

        /// <summary>The version of the C library, and so of any host.</summary>
        public static string Version => Native.Read(Native.hb_library_version());

        /// <summary>The address to open a <see cref="Match"/> on.</summary>
        public string Address { get; }

        /// <summary>Stops it, and waits for its threads. Its matches are lost.</summary>
        public void Dispose()
        {
            Native.hb_host_stop(handle);
            handle = null;
        }
    }
}
