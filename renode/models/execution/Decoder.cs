// Reads and remembers the instructions that run, the blocks that they make, and their functions.
namespace Antmicro.Renode.Peripherals.Cipherbench
{
    using System;
    using System.Collections.Generic;
    using System.Runtime.CompilerServices;
    using Antmicro.Renode.Peripherals.Bus;
    using Antmicro.Renode.Peripherals.CPU;

    public sealed class Decoder
    {
        public Decoder(IBusController bus, ICPU cpu, ExecutionTracker tracker)
        {
            this.bus = bus;
            this.cpu = cpu;
            this.tracker = tracker;
            halfwordAt = address => bus.ReadWord(address, cpu);
        }

        public Instruction At(uint address) => instructions.TryGetValue(address, out var known) ? known : Read(address);

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public Block BlockAt(uint address, int count)
        {
            var known = recent[address >> 1 & (RecentCount - 1)];
            return known != null && known.Address == address && known.Count == count ? known : FindBlock(address, count);
        }

        // The instruction that ends at this address, if one that has been read does.
        public Instruction Before(uint address) =>
            instructions.TryGetValue(address - 2, out var it) && it.SizeBytes == 2 ? it
            : instructions.TryGetValue(address - 4, out it) && it.SizeBytes == 4 ? it : null;

        // Whether an earlier instruction, such as an IT, decides if this one runs.
        public bool IsGoverned(Instruction it) => governed.Contains(it.Address);

        public Function FunctionAt(uint address)
        {
            if(address - latest.Start < latest.SizeBytes)
            {
                return latest.Function;
            }
            var named = bus.TryFindSymbolAt(address, out _, out var symbol, cpu, functionOnly: true);
            // What follows a dot is the compiler's mark on a copy, such as .constprop.0.
            var name = named ? symbol.Name.Split('.')[0] : "(no symbol)";
            if(!functions.TryGetValue(name, out var function))
            {
                functions[name] = function = new Function(name);
            }
            latest = named ? ((uint)symbol.Start.RawValue, (uint)symbol.Length.RawValue, function) : default;
            return function;
        }

        // Code in RAM may be replaced.
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public void NoteStore(uint address, uint sizeBytes)
        {
            if(nearCode[Granule(address)])
            {
                ForgetIfCode(address, sizeBytes);
            }
        }

        // For when stores have gone unseen.
        public void ForgetCodeInRam()
        {
            if(readFromRam)
            {
                Clear();
            }
        }

        public void Clear()
        {
            instructions.Clear();
            governed.Clear();
            blocks.Clear();
            Array.Clear(recent, 0, recent.Length);
            Array.Clear(nearCode, 0, nearCode.Length);
            (readFromRam, latest) = (false, default);
        }

        private void ForgetIfCode(uint address, uint sizeBytes)
        {
            for(var start = (address & ~1u) - 2; start != ((address + sizeBytes + 1) & ~1u); start += 2)
            {
                if(instructions.TryGetValue(start, out var it) && start + it.SizeBytes > address)
                {
                    Clear();
                }
            }
        }

        private Instruction Read(uint address)
        {
            var it = instructions[address] = tracker.Architecture.Decode(address, halfwordAt);
            readFromRam |= !tracker.IsFlash(address);
            // A store is known by its first byte, and is up to 8 long.
            nearCode[Granule(address - 7)] = nearCode[Granule(address + 3)] = true;
            var after = address + it.SizeBytes;
            for(var left = tracker.Architecture.Governs(it); left > 0; left--)
            {
                governed.Add(after);
                after += tracker.Architecture.Decode(after, halfwordAt).SizeBytes;
            }
            return it;
        }

        private Block FindBlock(uint address, int count)
        {
            var key = (ulong)count << 48 | address;
            if(!blocks.TryGetValue(key, out var block))
            {
                blocks[key] = block = new Block(tracker, address, count, ++blocksMade);
            }
            return recent[address >> 1 & (RecentCount - 1)] = block;
        }

        // The top bits keep flash and RAM apart.
        private static uint Granule(uint address) => (address >> 5 ^ address >> 29 << 15) & (GranuleCount - 1);

        private (uint Start, uint SizeBytes, Function Function) latest;
        private bool readFromRam;
        private uint blocksMade;

        private readonly IBusController bus;
        private readonly ICPU cpu;
        private readonly ExecutionTracker tracker;
        private readonly Func<uint, uint> halfwordAt;
        private readonly Dictionary<uint, Instruction> instructions = new Dictionary<uint, Instruction>();
        private readonly HashSet<uint> governed = new HashSet<uint>();
        private readonly Dictionary<ulong, Block> blocks = new Dictionary<ulong, Block>();
        private readonly Dictionary<string, Function> functions = new Dictionary<string, Function>();
        private readonly Block[] recent = new Block[RecentCount];
        private readonly bool[] nearCode = new bool[GranuleCount];

        private const uint RecentCount = 1 << 13;
        private const uint GranuleCount = 1 << 16;
    }
}
