// Gives each row its cycles by function, and a fingerprint of what ran that no address enters.
// They follow the row on the console as a `model` record: see docs/protocol.md.
namespace Antmicro.Renode.Peripherals.Cipherbench
{
    using System;
    using System.Collections.Generic;
    using System.Linq;
    using System.Runtime.CompilerServices;
    using System.Text;

    public sealed class DescribedSample : Sample
    {
        // In the order in which they first ran.
        public readonly Dictionary<Function, long> Functions = new Dictionary<Function, long>();
        public ulong Trace;
    }

    public sealed class RowDescriber : SampleRecorder<DescribedSample>, IExecutionObserver
    {
        public RowDescriber(ExecutionTracker tracker) => this.tracker = tracker;

        [MethodImpl(MethodImplOptions.AggressiveOptimization)]
        public void Ran(Block block, ReadOnlySpan<DataAccess> accesses, uint next, long cycles)
        {
            if(!IsCounting)
            {
                return;
            }
            // An engine's stall or an exception's entry comes between blocks, and goes to the later one.
            var now = tracker.Now;
            if(block.Function.PendingCycles == 0)
            {
                pending.Add(block.Function);
            }
            block.Function.PendingCycles += now - accounted;
            accounted = now;
            code = code * block.HashFactor + block.CodeHash;
            var kinds = data;
            foreach(ref readonly var access in accesses)
            {
                kinds = kinds * Hash.Base + (uint)tracker.KindOf(access.Address) + 1;
            }
            data = kinds;
        }

        // Returns the record that is to follow this line of the console, if any.
        public string RecordAfter(ReadOnlySpan<byte> line)
        {
            var words = described == null ? Array.Empty<string>() : Encoding.Latin1.GetString(line).Split(' ');
            if(words.Length < 4 || words[3] != "row")
            {
                return null;
            }
            var empty = words.Where(word => word.StartsWith("empty=")).Select(word => long.Parse(word["empty=".Length..])).FirstOrDefault();
            // The harness runs first, so this takes off its cycles, and those of an empty function's return.
            var owed = described.Calls * empty;
            var functions = new List<string>();
            foreach(var (function, cycles) in described.Functions)
            {
                var taken = Math.Min(owed, cycles);
                owed -= taken;
                if(cycles > taken)
                {
                    functions.Add($"{Uri.EscapeDataString(function.Name)}:{cycles - taken}");
                }
            }
            described = null;
            var record = $"CB1 {words[1]} 0 model row={words[2]} trace={trace:x16} functions={string.Join(",", functions)}";
            return $"{record} #{Crc32(record):x8}\r\n";
        }

        public bool WantsEachInstruction => false;

        protected override void Commit(DescribedSample sample)
        {
            foreach(var function in pending)
            {
                sample.Functions[function] = sample.Functions.GetValueOrDefault(function) + function.PendingCycles;
                sample.Cycles += function.PendingCycles;
                function.PendingCycles = 0;
            }
            sample.Trace = Hash.Mix(Hash.Add(Hash.Add(sample.Trace, code), data));
        }

        protected override void Discard()
        {
            pending.ForEach(function => function.PendingCycles = 0);
            pending.Clear();
            (code, data, accounted) = (0, 0, tracker.Now);
        }

        // Samples that ran alike count once, so their number does not matter.
        protected override void Describe(DescribedSample median)
        {
            described = median;
            trace = 0;
            foreach(var each in Samples.Select(sample => sample.Trace).Distinct())
            {
                trace = Hash.Mix(Hash.Add(trace, each));
            }
        }

        // zlib's. .NET has it only in a package that Renode lacks.
        private static uint Crc32(string text)
        {
            var crc = uint.MaxValue;
            foreach(var letter in text)
            {
                crc ^= letter;
                for(var bit = 0; bit < 8; bit++)
                {
                    crc = crc >> 1 ^ (crc & 1) * 0xEDB88320;
                }
            }
            return ~crc;
        }

        private long accounted;
        private ulong code;
        private ulong data;
        private ulong trace;
        private DescribedSample described;

        private readonly ExecutionTracker tracker;
        private readonly List<Function> pending = new List<Function>();
    }
}
