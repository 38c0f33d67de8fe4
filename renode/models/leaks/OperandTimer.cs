// Asks the core's own rules what one instruction costs with given operands, and nothing else under way.
namespace Antmicro.Renode.Peripherals.Cipherbench
{
    using System;
    using Antmicro.Renode.Peripherals.Bus;

    internal sealed class OperandTimer
    {
        public OperandTimer(IBusController bus, ExecutionTracker tracker)
        {
            this.tracker = tracker;
            timer = new BlockTimer(bus, tracker.Core, "ideal", 0);
        }

        // For the first instruction of the block that the tracker is reporting.
        public uint Cycles(Block block)
        {
            timer.StartAfresh();
            var start = timer.Now;
            timer.Time(tracker.Decoder.BlockAt(block.Address, 1), default, Block.Nowhere, tracker.Operands, Array.Empty<IExecutionObserver>());
            timer.Pipeline.Idle();
            return (uint)(timer.Now - start) | (tracker.Operands.Skipped ? Skipped : 0);
        }

        // Added to the cycles of an instruction whose condition failed.
        public const uint Skipped = 1u << 31;

        private readonly ExecutionTracker tracker;
        private readonly BlockTimer timer;
    }
}
