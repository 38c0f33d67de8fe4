// A core's timing rules. A pipeline sees instructions one by one, in the order in which they ran,
// and nothing of Renode's blocks: so its count cannot depend on where Renode cuts them.
namespace Antmicro.Renode.Peripherals.Cipherbench
{
    using System.Runtime.CompilerServices;

    public abstract class Pipeline
    {
        public static Pipeline For(string core, MemorySystem memory) =>
            Entries.Cores.TryGetValue(core, out var entry) ? entry.NewPipeline(memory) : new InstructionCounter();

        // `accessed` is false for an instruction that reached no data; `address` is the first one reached.
        public abstract void Execute(Instruction it, bool accessed, uint address);

        // Pays for the jump, if any, that the last instruction made to reach this address.
        public abstract void ContinueAt(uint address);

        // Lets whatever is under way finish, and empties the pipeline.
        public abstract void Idle();

        public abstract void EnterException();

        public abstract void LeaveException();

        public virtual void Stall(long cycles) => Spend(cycles, Cause.Engine);

        public bool NeedsOperands(Instruction it) =>
            it.Kind == InstructionKind.Divide || (it.Kind == InstructionKind.LongMultiply && Set == InstructionSet.Armv7M);

        public bool Knows(Instruction it) => it.Kind != InstructionKind.Unknown && it.Set <= Set;

        public InstructionSet Set { get; protected set; }

        // The cycle in which everything executed so far has finished.
        public long Now;

        // The operands of the division or long multiplication that comes next, where they are known.
        public uint? Left;
        public uint? Right;

        // Set to have every cycle booked to its cause. A block that is timed from memory books none.
        public CauseTally Causes;

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        protected void Spend(long cycles, Cause cause)
        {
            Now += cycles;
            if(Causes != null)
            {
                Causes[cause] += cycles;
            }
        }

        // Does nothing if that cycle has passed.
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        protected void Advance(long cycle, Cause cause)
        {
            if(cycle > Now)
            {
                Spend(cycle - Now, cause);
            }
        }
    }

    // Stands in for a core that has no model.
    public sealed class InstructionCounter : Pipeline
    {
        public override void Execute(Instruction it, bool accessed, uint address) => Spend(1, Cause.Execution);

        public override void ContinueAt(uint address) { }

        public override void Idle() { }

        public override void EnterException() { }

        public override void LeaveException() { }
    }
}
