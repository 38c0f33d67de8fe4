// Remembers what a block cost. The same instructions with like accesses, from the same state of the
// pipeline and caches, take the same cycles and lead to the same state. In a loop that holds for
// nearly every block, which then costs one look-up.
namespace Antmicro.Renode.Peripherals.Cipherbench
{
    using System;
    using System.Collections.Generic;
    using System.Runtime.CompilerServices;

    internal sealed class BlockMemo
    {
        public BlockMemo(Pipeline pipeline, StateCopier copier)
        {
            this.pipeline = pipeline;
            this.copier = copier;
        }

        // If this returns false, the caller times the block and then calls Learn.
        [MethodImpl(MethodImplOptions.AggressiveOptimization)]
        public bool Replay(Block block, ulong signature)
        {
            state = state == Unsaved ? Save() : state;
            asked = Hash.Mix(Hash.Add(signature, (ulong)state << 32 | block.Serial));
            if(!steps.TryGetValue(asked, out var step))
            {
                credit -= MissInstructions;
                UpdatePipeline();
                return false;
            }
            (state, pipelineIsStale) = (step.State, true);
            pipeline.Now += step.Cycles;
            credit = Math.Min(credit + block.Count, MostCredit);
            return true;
        }

        [MethodImpl(MethodImplOptions.AggressiveOptimization)]
        public void Learn(long cycles)
        {
            if(used > MostWords || steps.Count > MostSteps)
            {
                used = 0;
                steps.Clear();
                states.Clear();
                return;
            }
            state = Save();
            steps[asked] = (state, (int)cycles);
        }

        // Before anything else reads or changes the pipeline or the memory system, bar Now.
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public void UpdatePipeline()
        {
            if(pipelineIsStale)
            {
                copier.Restore(store.AsSpan(state, stateWords));
            }
            (state, pipelineIsStale) = (Unsaved, false);
        }

        // Some states never come again, as when a secret picks the lines in a data cache.
        // After a run of misses it is cheaper not to look for a while.
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public bool IsWorthAsking()
        {
            if(credit >= 0)
            {
                return true;
            }
            if(++blocksPassed == PauseBlocks)
            {
                (credit, blocksPassed) = (MostCredit / 8, 0);
            }
            return false;
        }

        // Returns where in the store the present state is, which is also its name.
        [MethodImpl(MethodImplOptions.AggressiveOptimization)]
        private int Save()
        {
            var words = copier.Save();
            // Two chains, since each step waits for a multiplication.
            var (even, odd) = (words[^1], 0ul);
            for(var i = 1; i < words.Length; i += 2)
            {
                (even, odd) = (Hash.Add(even, words[i - 1]), Hash.Add(odd, words[i]));
            }
            var hash = Hash.Mix(even) ^ odd;
            if(!states.TryGetValue(hash, out var place) || !words.SequenceEqual(store.AsSpan(place, words.Length)))
            {
                states[hash] = place = used;
                stateWords = words.Length;
                if(used + stateWords > store.Length)
                {
                    Array.Resize(ref store, 4 * (used + stateWords));
                }
                words.CopyTo(store.AsSpan(used));
                used += stateWords;
            }
            return place;
        }

        private int state = Unsaved;
        private bool pipelineIsStale;
        private ulong asked;
        private ulong[] store = { };
        private int used;
        private int stateWords;
        // Counted in instructions that need not be timed.
        private int credit = MostCredit;
        private int blocksPassed;

        private readonly Pipeline pipeline;
        private readonly StateCopier copier;
        private readonly Dictionary<ulong, int> states = new Dictionary<ulong, int>();
        private readonly Dictionary<ulong, (int State, int Cycles)> steps = new Dictionary<ulong, (int, int)>();

        private const int Unsaved = -1;
        // A miss takes as long as timing this many instructions.
        private const int MissInstructions = 30;
        private const int MostCredit = 60000;
        private const int PauseBlocks = 4000;
        private const int MostWords = 1 << 20;
        private const int MostSteps = 1 << 17;
    }
}
