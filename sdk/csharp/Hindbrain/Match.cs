using System;

namespace Hindbrain
{
    /// <summary>
    /// One match, for one thread at a time. In real time use <see cref="Send"/> and
    /// <see cref="Poll()"/>, which never wait. In lockstep use <see cref="Step"/>. Intents that it
    /// gives point into its own memory, and last until others are put in force or it is disposed.
    /// </summary>
    public sealed unsafe class Match : IDisposable
    {
        void* handle;

        /// <summary>
        /// Unless the setup says <see cref="Setup.InBackground"/>, waits until the level is baked.
        /// An address is host:port, or several with commas between.
        /// </summary>
        public Match(string address, Level level, Setup setup = default)
        {
            if (level == null)
                throw new ArgumentNullException(nameof(level));
            using var arena = new Arena();
            void* made, text = (void*)arena.Text(address).Utf8;
            Native.Check(Native.hb_match_open_with_layout(Native.Layout, text, level.Handle, &setup, &made));
            handle = made;
        }

        /// <summary>
        /// Runs the match in this process, with no socket and no service: on the caller's thread,
        /// unless the setup says <see cref="Setup.OnWorker"/>.
        /// </summary>
        public static Match Embedded(Level level, Setup setup = default)
        {
            setup.Embedded = true;
            return new Match("", level, setup);
        }

        Match(void* handle) => this.handle = handle;

        /// <summary>
        /// Opens a match whose bots carry on from what <see cref="Save"/> gave, with its declarations
        /// in place of the setup's. Go on with the same level, settings, round and clock.
        /// </summary>
        public static Match Load(string address, Level level, byte[] saved, Setup setup = default)
        {
            if (level == null) throw new ArgumentNullException(nameof(level));
            if (saved == null) throw new ArgumentNullException(nameof(saved));
            using var arena = new Arena();
            void* made, text = (void*)arena.Text(address).Utf8;
            fixed (byte* bytes = saved)
            {
                var count = (UIntPtr)saved.Length;
                Native.Check(Native.hb_match_load_with_layout(Native.Layout, text, level.Handle, &setup, bytes, count, &made));
            }
            return new Match(made);
        }

        /// <summary>Waits for the match as it is after all that has been sent, for a saved game.</summary>
        public byte[] Save()
        {
            byte* bytes;
            UIntPtr count;
            Native.Check(Native.hb_match_save(handle, &bytes, &count));
            var saved = new byte[(int)count];
            System.Runtime.InteropServices.Marshal.Copy((IntPtr)bytes, saved, 0, saved.Length);
            return saved;
        }

        /// <summary>How much of the level has been baked, from 0 to 1.</summary>
        public double Baked => Native.hb_match_baked(handle);

        /// <summary>Replaces the bearer token, for whenever the match next has to open.</summary>
        public void SetToken(string token)
        {
            using var arena = new Arena();
            Native.Check(Native.hb_match_set_token(handle, (void*)arena.Text(token).Utf8));
        }

        /// <summary>Whether the match is open on a service just now.</summary>
        public bool IsConnected => Native.hb_match_is_connected(handle) != 0;

        /// <summary>The service's version, profiles and limits, once the match has opened.</summary>
        public bool TryGetService(out Opened service)
        {
            Opened* given;
            return Read(Native.hb_match_service(handle, &given), given, out service);
        }

        /// <summary>The oldest change in the connection. Its cause lasts until the next is taken.</summary>
        public bool TryTakeEvent(out Event change)
        {
            Event taken;
            return Read(Native.hb_match_take_event(handle, &taken), &taken, out change);
        }

        /// <summary>Takes effect before the next tick. A later Poll, Receive or Step throws any refusal.</summary>
        public void Declare(Declarations declarations) =>
            Native.Check(Native.hb_match_declare(handle, &declarations));

        public void Send(Tick tick) => Native.Check(Native.hb_match_send(handle, &tick));

        /// <summary>Puts the newest intents in force, if any have come since the last call.</summary>
        public bool Poll() => Poll(out _);

        /// <summary>The same, and gives them.</summary>
        public bool Poll(out Intents intents)
        {
            Intents* given;
            return Read(Native.hb_match_poll(handle, &given), given, out intents);
        }

        /// <summary>As Poll, but waits. Call it only when a tick is still to be answered.</summary>
        public Intents Receive()
        {
            Intents* given;
            Native.Check(Native.hb_match_receive(handle, &given));
            return *given;
        }

        /// <summary>As Receive, but false if none have come in time.</summary>
        public bool TryReceive(TimeSpan timeout, out Intents intents)
        {
            Intents* given;
            return Read(Native.hb_match_receive_within(handle, timeout.TotalSeconds, &given), given, out intents);
        }

        /// <summary>
        /// Sends a tick, waits for its answer through any reconnection, and puts that in force. A
        /// refusal may be about earlier declarations, in which case the answer still comes.
        /// </summary>
        public Intents Step(Tick tick)
        {
            Intents* given;
            Native.Check(Native.hb_match_step(handle, &tick, &given));
            return *given;
        }

        /// <summary>
        /// What a bot should do now. Call it once a frame for each living bot. False means that there
        /// is no intent for this life or that it has expired: stop the body and let go of the trigger.
        /// </summary>
        public bool TryTakeControl(ulong bot, uint life, double nowS, out Control control)
        {
            Control taken;
            return Read(Native.hb_match_take_control(handle, bot, life, nowS, &taken), &taken, out control);
        }

        /// <summary>The intent in force for a bot, with its status and route.</summary>
        public bool TryGetIntent(ulong bot, out Intent intent)
        {
            Intent* given;
            return Read(Native.hb_match_intent(handle, bot, &given), given, out intent);
        }

        /// <summary>Whether the intents in force say that a bot is asleep.</summary>
        public bool IsDormant(ulong bot) => Native.hb_match_is_dormant(handle, bot) != 0;

        /// <summary>
        /// Hands a body back to its player at once. <paramref name="fromTick"/> is the first tick
        /// that has it piloted, or that follows its bot's removal.
        /// </summary>
        public void Release(ulong bot, ulong fromTick) =>
            Native.Check(Native.hb_match_release(handle, bot, fromTick));

        /// <summary>Ends the match, and waits for its thread.</summary>
        public void Dispose()
        {
            Native.hb_match_close(handle);
            handle = null;
        }

        static bool Read<T>(ResultCode code, T* given, out T value) where T : unmanaged
        {
            bool isThere = Native.Check(code);
            value = isThere ? *given : default;
            return isThere;
        }
    }
}
