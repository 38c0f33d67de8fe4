// Books each cycle of a row's samples to an instruction, a cause and the chain of calls that led
// there. host/cipherbench/workflows/profile reads the answer. See docs/reference/profile.md.
namespace Antmicro.Renode.Peripherals.Cipherbench
{
    using System;
    using System.Collections.Generic;
    using System.IO;
    using System.Linq;
    using System.Runtime.CompilerServices;

    public static class ProfilerExtensions
    {
        public static void Profile(this CortexMTiming timing, string answerPath) =>
            timing.Tracker.Observe(new Profiler(timing.Tracker, answerPath));
    }

    internal sealed class Cost
    {
        public readonly CauseTally Cycles = new CauseTally();
        // How often the instruction was the first of its frame.
        public long Entries;
    }

    // In the order in which they first ran.
    internal sealed class Costs : Dictionary<(Frame Frame, uint Pc), Cost>
    {
        public Cost At(Frame frame, uint pc) => TryGetValue((frame, pc), out var cost) ? cost : this[(frame, pc)] = new Cost();
    }

    internal sealed class ProfiledSample : Sample
    {
        public readonly Costs Costs = new Costs();
    }

    internal sealed class Profiler : SampleRecorder<ProfiledSample>, IExecutionObserver
    {
        public Profiler(ExecutionTracker tracker, string answerPath)
        {
            this.tracker = tracker;
            this.answerPath = answerPath;
            calls = new CallTree(tracker.Decoder);
        }

        [MethodImpl(MethodImplOptions.AggressiveOptimization)]
        public void Executed(Instruction it, ReadOnlySpan<DataAccess> accesses)
        {
            if(IsCounting)
            {
                var entered = calls.Reach(it.Address);
                latest = pending.At(calls.Frame, it.Address);
                latest.Entries += entered ? 1 : 0;
                Book();
            }
        }

        [MethodImpl(MethodImplOptions.AggressiveOptimization)]
        public void Ran(Block block, ReadOnlySpan<DataAccess> accesses, uint next, long cycles)
        {
            if(IsCounting)
            {
                Book();
                calls.Leave(block, next);
            }
        }

        protected override void Commit(ProfiledSample sample)
        {
            foreach(var ((frame, pc), cost) in pending)
            {
                var total = sample.Costs.At(frame, pc);
                total.Entries += cost.Entries;
                foreach(var cause in AllCauses)
                {
                    total.Cycles[cause] += cost.Cycles[cause];
                    sample.Cycles += cost.Cycles[cause];
                }
            }
        }

        protected override void Discard()
        {
            if(!IsCounting)
            {
                calls.Restart();
            }
            pending.Clear();
            tracker.Pipeline.Causes = unbooked = new CauseTally();
        }

        protected override void Describe(ProfiledSample median)
        {
            var frames = calls.Frames.Select(frame => $"[{frame.Caller?.Number ?? -1},{frame.CalledAt},{frame.Entry}]");
            var costs = median.Costs.Select(each =>
                $"[{each.Key.Frame.Number},{each.Key.Pc},{each.Value.Entries},[{string.Join(",", AllCauses.Select(cause => each.Value.Cycles[cause]))}]]");
            File.WriteAllText(answerPath, $"{{\"frames\":[{string.Join(",", frames)}],\"costs\":[{string.Join(",", costs)}]}}");
        }

        [MethodImpl(MethodImplOptions.AggressiveOptimization)]
        private void Book()
        {
            foreach(var cause in AllCauses)
            {
                latest.Cycles[cause] += unbooked[cause];
                unbooked[cause] = 0;
            }
        }

        private Cost latest;
        private CauseTally unbooked;

        private readonly ExecutionTracker tracker;
        private readonly string answerPath;
        private readonly Costs pending = new Costs();
        private readonly CallTree calls;

        private static readonly Cause[] AllCauses = Enum.GetValues<Cause>();
    }
}
