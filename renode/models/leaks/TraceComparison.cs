// Compares what one call does under each input with what it did under the first.
namespace Antmicro.Renode.Peripherals.Cipherbench
{
    using System;
    using System.Runtime.CompilerServices;

    internal sealed class TraceComparison
    {
        public TraceComparison(ExecutionTracker tracker)
        {
            this.tracker = tracker;
        }

        [MethodImpl(MethodImplOptions.AggressiveOptimization)]
        public void Add(Instruction it, ReadOnlySpan<DataAccess> accesses)
        {
            var needed = current.Count + 1 + accesses.Length;
            if(needed > current.Events.Length && !current.Grow(needed))
            {
                tooLong = true;
                return;
            }
            var detail = it.Kind == InstructionKind.Divide
                ? (tracker.Operands.Skipped ? 1 : EarlyTermination.DivideCycles(it, tracker.Operands.Left, tracker.Operands.Right))
                : accesses.Length;
            current.Events[current.Count++] = new Event { Address = it.Address, Detail = detail };
            foreach(ref readonly var access in accesses)
            {
                current.Events[current.Count++] = new Event { Address = access.Address, Detail = IsAccess };
            }
        }

        // After an input that cannot be used, RAM is not as it was, so the next one starts afresh.
        public void EndInput(bool usable)
        {
            if(!usable || tooLong)
            {
                first.Count = 0;
            }
            else if(first.Count == 0)
            {
                (first, current) = (current, first);
                inputs += inputs == 0 && first.Count > 0 ? 1 : 0;
            }
            else if(current.Count > 0)
            {
                inputs++;
                Compare();
            }
            (current.Count, tooLong) = (0, false);
        }

        public string ToJson() => $"{{\"inputs\":{inputs},\"branch\":{branch?.ToJson() ?? "null"},\"address\":{address?.ToJson() ?? "null"},"
            + $"\"in_flash\":{(inFlash ? "true" : "false")},\"in_ram\":{(inRam ? "true" : "false")}}}";

        // Both traces end in the harness's own instructions, so neither is the start of the other.
        [MethodImpl(MethodImplOptions.AggressiveOptimization)]
        private void Compare()
        {
            var count = Math.Min(first.Count, current.Count);
            var (these, those) = (first.Events, current.Events);
            var instruction = 0;
            for(var i = 0; i < count; i++)
            {
                var (one, other) = (these[i], those[i]);
                if(one.Detail == IsAccess)
                {
                    if(one.Address != other.Address)
                    {
                        var flash = tracker.Memory.IsFlash(one.Address);
                        (inFlash, inRam) = (inFlash || flash, inRam || !flash);
                        Note(ref address, "access", instruction, one.Address);
                    }
                    continue;
                }
                if(one.Address != other.Address)
                {
                    Note(ref branch, "jump", instruction);
                    return;
                }
                if(one.Detail != other.Detail)
                {
                    var divides = At(i).Kind == InstructionKind.Divide;
                    Note(ref branch, divides ? "division" : "condition", divides ? i : FlagSetterBefore(i));
                    return;
                }
                instruction = i;
            }
        }

        private void Note(ref Difference earliest, string cause, int index, uint data = 0)
        {
            if(earliest == null || index < earliest.Index)
            {
                earliest = new Difference { Cause = cause, Index = index, Pc = first.Events[index].Address, Data = data };
            }
        }

        // A load or store under an IT carries the line of the `if`'s body. The test has the `if`'s.
        private int FlagSetterBefore(int index)
        {
            var beforeIt = false;
            for(var i = index; i >= 0; i--)
            {
                if(first.Events[i].Detail == IsAccess)
                {
                    continue;
                }
                if(beforeIt && SetsFlags(At(i)))
                {
                    return i;
                }
                beforeIt |= At(i).Kind == InstructionKind.IfThen;
            }
            return index;
        }

        private static bool SetsFlags(Instruction it) => it.Kind == InstructionKind.Alu && (it.SizeBytes == 2
            ? it.Encoding < 0x4400 || it.Encoding >> 8 == 0x45
            : it.Encoding.Bit(20) && (it.Encoding >> 25 is 0x75 or 0x78 or 0x7A || (it.Encoding & 0xFF8000F0) == 0xFA000000));

        private Instruction At(int index) => tracker.Decoder.At(first.Events[index].Address);

        private Trace first = new Trace();
        private Trace current = new Trace();
        private bool tooLong;
        private int inputs;
        private Difference branch;
        private Difference address;
        private bool inFlash;
        private bool inRam;

        private readonly ExecutionTracker tracker;

        private const int IsAccess = -1;
        // 128 MB. A call that hangs must not take all memory.
        private const int MostEvents = 1 << 24;

        // An instruction, with its number of accesses or a division's cycles; or one such access.
        private struct Event
        {
            public uint Address;
            public int Detail;
        }

        private sealed class Trace
        {
            public bool Grow(int needed)
            {
                if(needed <= MostEvents)
                {
                    Array.Resize(ref Events, Math.Min(2 * needed, MostEvents));
                }
                return needed <= MostEvents;
            }

            public Event[] Events = new Event[1024];
            public int Count;
        }

        private sealed class Difference
        {
            public string ToJson() => $"{{\"cause\":\"{Cause}\",\"pc\":{Pc},\"data\":{Data}}}";

            public string Cause;
            public int Index;
            public uint Pc;
            public uint Data;
        }
    }
}
