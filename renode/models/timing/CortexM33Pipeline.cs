// Cortex-M33. Arm publishes no timings: the rules are Jan Oleksiewicz's measurements on an RP2350.
// One instruction issues in a cycle, once its operands are ready. Loads, multiplications and
// shifted operands use a second stage, so their results come a cycle late. Pairs() is all that
// the core can issue two at a time.
namespace Antmicro.Renode.Peripherals.Cipherbench
{
    using System;
    using System.Runtime.CompilerServices;
    using static InstructionKind;

    public sealed class CortexM33Pipeline : ThumbPipeline
    {
        public CortexM33Pipeline(MemorySystem memory, Core core) : base(memory, core) { }

        [MethodImpl(MethodImplOptions.AggressiveOptimization)]
        public override void Execute(Instruction it, bool accessed, uint address)
        {
            var covered = Begin(it);
            var end = it.Address + it.SizeBytes;
            var arrival = prefetch.Arrival(end - 2);
            var skipped = covered && it.Transfers > 0 && !accessed;
            if(Pairs(it, arrival))
            {
                prefetch.MakeRoom(end, started);
                if(it.Jumps)
                {
                    // It leaves with the instruction before it, unless it must wait for that one's flags.
                    var waits = (it.ReadsFlags || covered) && lastSetFlags;
                    AskForTarget(it, covered, Math.Max(waits ? Now : Now - 1, flagsReady));
                }
                (last, slotIsFree) = (it, false);
                return;
            }
            var decoded = Math.Max(arrival, started);
            // In an IT block, of the 16-bit instructions only a comparison sets flags.
            lastSetFlags = it.SetsFlags && !(covered && it.SizeBytes == 2 && it.Writes != 0);
            if(!skipped && (it.Reads & lateWrites) != 0)
            {
                Advance(lateReady, lateIsLoad ? Cause.LoadStalls : Cause.Execution);
            }
            Advance(it.ReadsFlags || covered ? flagsReady : Now, Cause.Execution);
            Advance(it.IsFloat ? FloatReady(it) : Now, Cause.Execution);
            Advance(decoded + 1, justArrived ? Cause.Branches : WaitForCode(it.Address));
            started = Now;
            prefetch.MakeRoom(end, started - 1);

            if(accessed && it.Transfers > 0)
            {
                Transfer(it, address, started);
                FinishTransfer(address, answered);
                // Of several registers, only the last is late.
                var loaded = it.Transfers > 1 && it.Encoding.Bit(22) && it.SizeBytes == 4 ? it.Encoding.Register(8) : Highest(it.Writes);
                (lateWrites, lateIsLoad) = (loaded, true);
            }
            else
            {
                Spend(Cycles(it), Cause.Execution);
                (lateWrites, lateIsLoad) = (it.ResultIsLate ? it.Writes : 0, false);
            }
            lateReady = it.FlagsHold && lastSetFlags ? Now : Now + 1;
            flagsReady = lastSetFlags && it.ResultIsLate ? lateReady : flagsReady;
            if(it.Jumps || it.Kind == InstructionBarrier)
            {
                AskForTarget(it, covered, started);
            }
            if((it.Writes & Instruction.Lr) != 0 && !it.Jumps)
            {
                lrReady = it.Transfers > 0 ? Now + 2 : Now + 1;
            }
            (last, justArrived) = (it, false);
            slotIsFree = it.SizeBytes == 2 && !it.Jumps && it.Kind is not (IfThen or Sleep or Trap);
        }

        protected override void Arrived() => (justArrived, slotIsFree) = (true, false);

        // A 16-bit NOP, IT or branch issues beside the 16-bit instruction before it, if it has been fetched.
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        private bool Pairs(Instruction it, long arrival) => slotIsFree && it.SizeBytes == 2 && arrival < Now - 1
            && (it.Kind is Nop or IfThen or Branch || (it.Encoding == ReturnToLr && lrReady < Now));

        // An immediate target, or LR if it is ready, goes to the bus in the cycle before `issued`.
        private void AskForTarget(Instruction it, bool covered, long issued)
        {
            var asked = it.Transfers > 0 ? Now + (it.Kind == TableBranch ? 1 : 0) : it.Kind == InstructionBarrier ? Now
                : it.Kind == Branch ? issued - 1
                : it.Encoding == ReturnToLr ? Math.Min(Math.Max(issued, lrReady) - 1, issued) : issued;
            Jump(it.Conditional || covered, guess: false, asked, Now + 1);
        }

        private int Cycles(Instruction it)
        {
            switch(it.Kind)
            {
            case Alu:
                return it.FlagsHold && lastSetFlags ? 2 : 1;
            case Divide:
                return EarlyTermination.DivideCycles(it, Left, Right);
            case SpecialRegister:
                return it.Writes == 0 ? 2 : 1;
            case Float:
                var accumulates = it.Count == 3;
                // A move to the core takes a cycle for each register.
                var cycles = it.Count == 2 && it.Writes != 0 ? 2 : 1;
                floatFree = started + (accumulates ? 3 : cycles);
                (floatWrites, floatReady) = (it.FloatWrites, floatFree + 1);
                return cycles;
            case FloatDivide:
                floatFree = started + it.Count;
                return 1;
            default:
                return 1;
            }
        }

        private long FloatReady(Instruction it) => (it.FloatReads & floatWrites) != 0 ? Math.Max(floatReady, floatFree) : floatFree;

        private static uint Highest(uint registers) => registers == 0 ? 0 : 1u << System.Numerics.BitOperations.Log2(registers);

        // The registers that the last instruction writes in its second stage, and when they can be read.
        private uint lateWrites;
        private bool lateIsLoad;
        private long lateReady;
        private long flagsReady;
        private long lrReady;
        private uint floatWrites;
        private long floatReady;
        private long floatFree;
        private bool lastSetFlags;
        private bool slotIsFree;
        private bool justArrived;

        private const uint ReturnToLr = 0x4770;
    }
}
