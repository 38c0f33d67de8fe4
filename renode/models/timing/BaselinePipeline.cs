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
            Set = core.Set;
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
                    Now += 1 + memory.Access(address, Now, it.Stores);
                }
                // POP {..., pc} knows its target one cycle later than a branch does.
                Now += it.Jumps ? 2 : 1;
                break;
            case Branch:
                Now += it.SizeBytes / 2;
                break;
            case SpecialRegister:
            case MemoryBarrier:
            case InstructionBarrier:
                Now += 2 + refillCycles;
                break;
            case Sleep:
                Now += 2;
                break;
            default:
                Now++;
                break;
            }
            next = it.Jumps && !it.Conditional ? Nowhere : it.Address + it.SizeBytes;
        }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public override void ContinueAt(uint address)
        {
            if(address != next)
            {
                fetched = address >> 2;
                Now += memory.Fetch(address, Now - 1) + refillCycles;
                next = address;
            }
            while(fetched < (address + lookaheadBytes) >> 2)
            {
                Now += memory.Fetch(++fetched << 2, Now - 1);
            }
        }

        public override void Idle() => next = Nowhere;

        public override void EnterException()
        {
            Now += exceptionCycles - refillCycles;
            next = Nowhere;
        }

        // Eight words come off the stack, as in a POP.
        public override void LeaveException()
        {
            Now += 1 + 8;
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
