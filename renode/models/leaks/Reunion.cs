// Finds where two traces that parted at a branch run in step again, so that a leak does not hide
// the ones after it. That is the first instruction that no path from the branch gets round, among
// the paths that the two traces took through the branch's function. At the latest it is the return.
namespace Antmicro.Renode.Peripherals.Cipherbench
{
    using System.Collections.Generic;
    using System.Linq;

    internal sealed class Reunion
    {
        public Reunion(Decoder decoder) => this.decoder = decoder;

        // Each index is of a trace's first event from the branch on. Returns those from the reunion on.
        public (int, int) After(uint branch, Trace one, int i, Trace other, int j)
        {
            if(!known.TryGetValue(branch, out var meeting))
            {
                known[branch] = meeting = Meeting(branch, Walk(branch, one, i), Walk(branch, other, j));
            }
            var (here, there) = (Arrival(Walk(branch, one, i), meeting), Arrival(Walk(branch, other, j), meeting));
            return here.Pc == there.Pc ? (here.Index, there.Index)
                : (Walk(branch, one, i).Last().Index, Walk(branch, other, j).Last().Index);
        }

        private static Stop Arrival(IEnumerable<Stop> walk, uint meeting) => walk.Skip(1).First(stop => stop.Pc == meeting || stop.Pc == Exit);

        private static uint Meeting(uint branch, params IEnumerable<Stop>[] walks)
        {
            var successors = new Dictionary<uint, HashSet<uint>> { [Exit] = new HashSet<uint>() };
            foreach(var walk in walks)
            {
                var before = branch;
                foreach(var stop in walk.Skip(1))
                {
                    successors.TryAdd(before, new HashSet<uint>());
                    successors[before].Add(stop.Pc);
                    before = stop.Pc;
                }
            }
            return walks[0].Select(stop => stop.Pc).Distinct().First(pc => pc == Exit || (pc != branch && !GetsRound(successors, branch, pc)));
        }

        private static bool GetsRound(Dictionary<uint, HashSet<uint>> successors, uint from, uint avoided)
        {
            var (seen, waiting) = (new HashSet<uint> { from, avoided }, new Stack<uint>(new[] { from }));
            while(waiting.TryPop(out var pc))
            {
                foreach(var next in successors[pc].Where(seen.Add))
                {
                    waiting.Push(next);
                }
            }
            return seen.Contains(Exit);
        }

        // The instructions of this call of the function, without those of its callees, and then Exit.
        private IEnumerable<Stop> Walk(uint pc, Trace trace, int index)
        {
            var depth = index > 0 ? trace.Events[index - 1].Depth : 0;
            while(index < trace.Count)
            {
                yield return new Stop { Pc = pc, Index = index };
                var next = pc + decoder.At(pc).SizeBytes;
                var jumped = false;
                while(!jumped && index < trace.Count && trace.Events[index].Pc == pc)
                {
                    jumped = trace.Events[index++].Kind == EventKind.Jump;
                }
                while(jumped && index < trace.Count && trace.Events[index - 1].Depth > depth)
                {
                    index++;
                }
                if(jumped ? trace.Events[index - 1].Depth < depth : index < trace.Count && trace.Events[index].Pc < next)
                {
                    break;
                }
                pc = jumped ? trace.Events[index - 1].Value : next;
            }
            yield return new Stop { Pc = Exit, Index = index };
        }

        private readonly Decoder decoder;
        private readonly Dictionary<uint, uint> known = new Dictionary<uint, uint>();

        private const uint Exit = Block.Nowhere;

        private struct Stop
        {
            public uint Pc;
            public int Index;
        }
    }
}
