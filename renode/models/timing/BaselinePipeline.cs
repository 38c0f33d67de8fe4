// Cortex-M0 (three stages) and Cortex-M0+ (two), from the instruction summaries of their Technical
// Reference Manuals, with the one-cycle multiplier. Fetches and data share one bus, so every wait
// state holds the whole core.
namespace Antmicro.Renode.Peripherals.Cipherbench
{
    using System.Runtime.CompilerServices;
    using static InstructionKind;

    public sealed class BaselinePipeline : Pipeline
    {
        public BaselinePipeline(MemorySystem memory, Core core)
        {
            this.memory = memory;
            refillCycles = core.Stages - 1;
            lookaheadBytes = 2 * (uint)refillCycles;
            exceptionCycles = core.Stages == 3 ? 16 : 15;
            Set = core.InstructionSet;
        }

        [MethodImpl(MethodImplOptions.AggressiveOptimization)]
        public override void Execute(Instruction it, bool accessed, uint address)
        {
            ContinueAt(it.Address);
            switch(it.Kind)
            {
            case Load:
            case Store:
            case LoadMultiple:
            case StoreMultiple:
                for(var i = 0; i < it.Transfers; i++, address += 4)
                {
                    Spend(memory.Access(address, Now, it.Stores), memory.CauseOfWait(address));
                    Spend(1, Cause.LoadStalls);
                }
                // POP {..., pc} knows its target one cycle later than a branch does.
                Spend(it.Jumps ? 1 : 0, Cause.Branches);
                break;
            case Branch:
                Spend(it.SizeBytes / 2 - 1, Cause.Branches);
                break;
            case SpecialRegister:
            case MemoryBarrier:
            case InstructionBarrier:
                Spend(1 + refillCycles, Cause.Execution);
                break;
            case Sleep:
                Spend(1, Cause.Execution);
                break;
            }
            Spend(1, Cause.Execution);
            next = it.Jumps && !it.Conditional ? Nowhere : it.Address + it.SizeBytes;
        }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public override void ContinueAt(uint address)
        {
            if(address != next)
            {
                fetched = address >> 2;
                Spend(memory.Fetch(address, Now - 1), Cause.FlashFetches);
                Spend(refillCycles, Cause.Branches);
                next = address;
            }
            while(fetched < (address + lookaheadBytes) >> 2)
            {
                Spend(memory.Fetch(++fetched << 2, Now - 1), Cause.FlashFetches);
            }
        }

        public override void Idle() => next = Nowhere;

        public override void EnterException()
        {
            Spend(exceptionCycles - refillCycles, Cause.Branches);
            next = Nowhere;
        }

        // Eight words come off the stack, as in a POP.
        public override void LeaveException()
        {
            Spend(1 + 8, Cause.Branches);
            next = Nowhere;
        }

        private uint next = Nowhere;
        private uint fetched;

        private readonly MemorySystem memory;
        private readonly int refillCycles;
        private readonly int exceptionCycles;
        private readonly uint lookaheadBytes;

        private const uint Nowhere = 1;
    }
}
