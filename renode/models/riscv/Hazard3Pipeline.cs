// Hazard3 as the RP2350 configures it: three stages, a one-cycle multiplier, a divider that makes
// two bits a cycle, and a predictor for one loop. Fetches and data have a bus each.
namespace Antmicro.Renode.Peripherals.Cipherbench
{
    using System.Runtime.CompilerServices;
    using static InstructionKind;

    public sealed class Hazard3Pipeline : Pipeline
    {
        public Hazard3Pipeline(MemorySystem memory, Core core)
        {
            this.memory = memory;
            Set = core.InstructionSet;
        }

        [MethodImpl(MethodImplOptions.AggressiveOptimization)]
        public override void Execute(Instruction it, bool accessed, uint address)
        {
            var riscV = (RiscVInstruction)it;
            ContinueAt(riscV.Address);
            while(!fetcher.Holds(riscV))
            {
                Wait(1, Cause.Branches);
            }
            // What a plain store stores is not needed until the third stage, where a load's result is.
            var needsLoaded = loaded != 0 && (riscV.Source1 == loaded || (riscV.Source2 == loaded && (riscV.Kind != Store || riscV.Exclusive)));
            if(needsLoaded || (exclusive && riscV.Exclusive))
            {
                Wait(1, Cause.LoadStalls);
            }
            if(riscV.Kind == Divide || riscV.EarlierSteps > 0)
            {
                Wait(riscV.Kind == Divide ? DivideCycles(riscV) - 1 : riscV.EarlierSteps, riscV.Transfers > 0 ? Cause.LoadStalls : Cause.Execution);
            }
            fetcher.Tick((int)riscV.SizeBytes / 2);
            Spend(1, Cause.Execution);
            if(accessed)
            {
                Wait(memory.Access(address, Now, riscV.Stores), Cause.LoadStalls);
            }
            (loaded, exclusive) = riscV.Kind is Load or Store ? (riscV.Destination, riscV.Exclusive) : (0, false);
            next = riscV.Address + riscV.SizeBytes;
            if(riscV.Conditional)
            {
                (branchBytes, branchTarget, predicted) = (riscV.SizeBytes, riscV.Target, fetcher.Predicted(riscV));
            }
            fetcher.InFirstWord &= next.Bit(1) && riscV.SizeBytes == 2;
            if(riscV.Kind == InstructionBarrier)
            {
                fetcher.Forget();
            }
            if(riscV.Kind == InstructionBarrier || (riscV.Jumps && !riscV.Conditional))
            {
                next = Nowhere;
            }
        }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public override void ContinueAt(uint address)
        {
            var jumped = address != next;
            if(jumped != predicted)
            {
                if(predicted)
                {
                    fetcher.Forget();
                }
                else if(branchBytes != 0 && address == branchTarget && address < next - branchBytes)
                {
                    fetcher.Remember(next - branchBytes, branchBytes, address);
                }
                fetcher.JumpTo(address);
                // A jump's first idle cycle is its own, so that a call ends when its return does.
                Wait(1, Cause.Branches);
            }
            (next, branchBytes, branchTarget, predicted) = (address, 0u, 0u, false);
        }

        public override void Idle()
        {
            fetcher.Forget();
            (next, branchBytes, predicted, loaded, exclusive) = (Nowhere, 0u, false, 0, false);
        }

        // A trap, and the return from one, jump from the third stage: a cycle later than a branch.
        public override void EnterException()
        {
            Spend(1, Cause.Branches);
            Idle();
        }

        public override void LeaveException() => EnterException();

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        private void Wait(int cycles, Cause cause)
        {
            for(var i = 0; i < cycles; i++)
            {
                fetcher.Tick(0);
                (loaded, exclusive) = (0, false);
            }
            Spend(cycles, cause);
        }

        // A negative dividend is negated before and after. For a negative divisor alone, the cycle
        // that negates the result takes the place of the one that negates the divisor.
        private int DivideCycles(RiscVInstruction it) => !it.Expanded.Bit(12) && (int)Left.GetValueOrDefault() < 0 ? 20 : 19;

        private Hazard3Fetcher fetcher;
        private uint next = Nowhere;
        // Of the instruction that is in the third stage.
        private int loaded;
        private bool exclusive;
        // Of a conditional branch whose outcome is still to be seen.
        private uint branchBytes, branchTarget;
        private bool predicted;

        private readonly MemorySystem memory;

        private const uint Nowhere = 1;
    }
}
