// Hazard3's first stage, on memory with no wait states. It fetches a word in each cycle, through a
// queue of two words, into a buffer of three halfwords from which instructions are taken. Only the
// amounts matter here: a word yields one halfword if a jump lands in its middle or leaves from there.
namespace Antmicro.Renode.Peripherals.Cipherbench
{
    using System.Runtime.CompilerServices;

    internal struct Hazard3Fetcher
    {
        // Drops all that was fetched. The target's word arrives in the next cycle.
        public void JumpTo(uint target)
        {
            (buffered, oldest, newest) = (0, 0, 0);
            arriving = target.Bit(1) ? 1 : 2;
            next = (target | 3) + 1;
            (InFirstWord, leavesAfterNext) = (true, false);
        }

        // One cycle passes, in which the core takes so many halfwords.
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public void Tick(int taken)
        {
            var full = newest != 0 || (oldest != 0 && arriving != 0);
            if(oldest == 0)
            {
                oldest = arriving;
            }
            else if(arriving != 0)
            {
                newest = arriving;
            }
            buffered -= taken;
            if(buffered + oldest <= BufferHalfwords)
            {
                (buffered, oldest, newest) = (buffered + oldest, newest, 0);
            }
            arriving = full ? 0 : Fetch();
        }

        public bool Holds(Instruction it) => 2 * buffered >= it.SizeBytes;

        // The predictor has room for one branch, which it always takes.
        public void Remember(uint address, uint sizeBytes, uint target) =>
            (branch, branchEnd, branchTarget) = (address, address + sizeBytes, target);

        public void Forget() => (branch, branchEnd, branchTarget) = (0u, 0u, 0u);

        // The word that a jump lands in is fetched without asking the predictor.
        public bool Predicted(Instruction it) => it.Address == branch && branchEnd != 0 && !InFirstWord;

        // Whether the core is still in the word that the last jump landed in.
        public bool InFirstWord;

        // Returns the halfwords of the next word that are on the predicted path.
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        private int Fetch()
        {
            var (from, end) = (next, (next | 3) + 1);
            var holdsBranch = branch - from < end - from && branchEnd != 0;
            var leaves = leavesAfterNext || (holdsBranch && branchEnd <= end);
            leavesAfterNext = holdsBranch && !leaves;
            next = leaves ? branchTarget : end;
            return (int)((leaves ? branchEnd : end) - from) / 2;
        }

        // In halfwords.
        private int buffered, oldest, newest, arriving;
        private uint next;
        private uint branch, branchEnd, branchTarget;
        private bool leavesAfterNext;

        private const int BufferHalfwords = 3;
    }
}
