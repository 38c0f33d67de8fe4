// Where a pipeline's cycles went.
namespace Antmicro.Renode.Peripherals.Cipherbench
{
    public enum Cause
    {
        // One cycle for each instruction, and the further ones of arithmetic.
        Execution,
        // The further cycles of loads and stores, and waiting for their addresses or results.
        LoadStalls,
        // Refilling the pipeline after a jump.
        Branches,
        FlashFetches,
        FlashData,
        // Waiting for a peripheral's registers.
        Engine,
    }

    public sealed class CauseTally
    {
        public ref long this[Cause cause] => ref cycles[(int)cause];

        private readonly long[] cycles = new long[(int)Cause.Engine + 1];
    }
}
