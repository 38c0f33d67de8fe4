// The three words through which firmware talks to the model. app/src/engine/model.h is the other
// side, and says what each command means.
namespace Antmicro.Renode.Peripherals.Cipherbench
{
    using System;
    using Antmicro.Renode.Logging;

    [Flags]
    public enum CallFlags : uint
    {
        UnknownInstruction = 1u << 0,
        UnmodelledEngine = 1u << 1,
        CounterDisturbed = 1u << 2,
        MemoryChanged = 1u << 3,
        NoCore = 1u << 31,
    }

    public sealed class ModelWindow
    {
        public ModelWindow(IEmulationElement owner, ExecutionTracker tracker)
        {
            this.owner = owner;
            this.tracker = tracker;
        }

        public uint Read(long offset) => offset switch
        {
            0 => Signature | CortexMTiming.Version,
            4 when asked == Command.Flags => (uint)Flags,
            4 when asked == Command.LowestSp => lowestSp,
            4 => instructions,
            _ => (uint)Flags,
        };

        public void Write(uint value)
        {
            tracker.CatchUp();
            asked = (Command)value;
            if(asked == Command.CallBegins)
            {
                (inCall, readsInCall, raised) = (true, 0, 0);
                tracker.Unknown = null;
                tracker.LowestSp = uint.MaxValue;
            }
            else if(asked == Command.CallEnds)
            {
                inCall = false;
                lowestSp = tracker.LowestSp;
            }
        }

        // Outside a call, each read of the counter ends one interval and begins the next.
        public void CounterRead()
        {
            if(tracker.HasModel && tracker.Unknown is Instruction unknown)
            {
                owner.Log(LogLevel.Warning, "No timing rule for instruction 0x{0:X} at 0x{1:X8}", unknown.Encoding, unknown.Address);
                Raise(CallFlags.UnknownInstruction);
            }
            tracker.Unknown = null;
            instructions = (uint)(tracker.Instructions - instructionsAtStart);
            flags = raised;
            if(!inCall || readsInCall++ == 0)
            {
                instructionsAtStart = tracker.Instructions;
                raised = 0;
            }
        }

        public void Raise(CallFlags flag) => raised |= flag;

        public const int SizeBytes = 12;

        private CallFlags Flags => flags | (tracker.HasModel ? 0 : CallFlags.NoCore);

        private Command asked;
        private bool inCall;
        private int readsInCall;
        private ulong instructionsAtStart;
        private CallFlags raised;
        private CallFlags flags;
        private uint instructions;
        private uint lowestSp;

        private readonly IEmulationElement owner;
        private readonly ExecutionTracker tracker;

        private const uint Signature = 0xCB710000;

        private enum Command : uint
        {
            Rest = 1,
            Follow,
            CallBegins,
            CallEnds,
            SampleBegins,
            SampleEnds,
            Describe,
            Instructions = 0x100,
            Flags,
            LowestSp,
        }
    }
}
