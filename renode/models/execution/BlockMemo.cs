// Remembers what a block cost. The same instructions with like accesses, from the same state of the
// pipeline, ask the caches the same questions. Given the same answers, they take the same cycles and
// lead to the same state. In a loop that holds for nearly every block, which then costs one look-up
// and its questions. What the caches hold is no part of the state, or few states would come twice.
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
            caches = copier.Caches.ToArray();
        }

        // If this returns false, the caller times the block and then calls Learn.
        [MethodImpl(MethodImplOptions.AggressiveOptimization)]
        public bool Replay(Block block, ulong signature)
        {
            state = state == Unsaved ? Save() : state;
            var key = Hash.Add(Hash.Add(signature, epoch), (ulong)state << 32 | block.Serial) | 1ul << 63;
            if(block.LatestKey != key || block.LatestNode == None)
            {
                (block.LatestKey, block.LatestNode) = (key, roots[Place(key)].Node);
            }
            var at = block.LatestNode;
            while(at != None)
            {
                ref var node = ref nodes[at];
                if(node.Cache == Outcome)
                {
                    (state, pipelineIsStale) = (node.IfHeld, true);
                    pipeline.Now += node.IfNot;
                    credit = Math.Min(credit + block.Count, MostCredit);
                    return true;
                }
                node.Answer = caches[node.Cache].Answer(node.Line, node.Uses);
                at = node.Answer ? node.IfHeld : node.IfNot;
            }
            Miss(Place(key), key);
            return false;
        }

        // A cache asks this while a block is being learnt. The first questions have been put already.
        [MethodImpl(MethodImplOptions.AggressiveOptimization)]
        public bool Ask(LineCache cache, uint line, bool uses)
        {
            if(Following == None)
            {
                Append(new Node { Cache = (byte)Array.IndexOf(caches, cache), Line = line, Uses = uses, Answer = cache.Answer(line, uses) });
            }
            latest = Following;
            return nodes[latest].Answer;
        }

        [MethodImpl(MethodImplOptions.AggressiveOptimization)]
        public void Learn(long cycles)
        {
            foreach(var cache in caches)
            {
                cache.Learner = null;
            }
            if(used > MostWords || rootsUsed > RootCount / 2 || nodesUsed > MostNodes)
            {
                (used, rootsUsed, nodesUsed, epoch) = (0, 0, 1, epoch + 1);
                Array.Clear(roots, 0, RootCount);
                states.Clear();
                return;
            }
            state = Save();
            Append(new Node { Cache = Outcome, IfHeld = state, IfNot = (int)cycles });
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

        // Some blocks never come twice alike, as when a secret picks the lines for a data cache.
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

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        private int Place(ulong key)
        {
            var place = (int)(key >> 40) & (RootCount - 1);
            while(roots[place].Key != key && roots[place].Key != 0)
            {
                place = (place + 1) & (RootCount - 1);
            }
            return place;
        }

        [MethodImpl(MethodImplOptions.AggressiveOptimization)]
        private void Miss(int place, ulong key)
        {
            rootsUsed += roots[place].Key == 0 ? 1 : 0;
            (roots[place].Key, root, latest) = (key, place, None);
            credit -= MissInstructions;
            UpdatePipeline();
            foreach(var cache in caches)
            {
                cache.Learner = this;
            }
        }

        // The link to what comes after the questions so far, with the answers that they had.
        private ref int Following
        {
            [MethodImpl(MethodImplOptions.AggressiveInlining)]
            get => ref latest == None ? ref roots[root].Node : ref nodes[latest].Answer ? ref nodes[latest].IfHeld : ref nodes[latest].IfNot;
        }

        [MethodImpl(MethodImplOptions.AggressiveOptimization)]
        private void Append(Node node)
        {
            if(nodesUsed == nodes.Length)
            {
                Array.Resize(ref nodes, 2 * nodesUsed);
            }
            nodes[nodesUsed] = node;
            Following = nodesUsed++;
        }

        // Returns where in the store the present state is, which is also its name.
        [MethodImpl(MethodImplOptions.AggressiveOptimization)]
        private int Save()
        {
            var words = copier.Save();
            var hash = 0ul;
            foreach(var word in words)
            {
                hash = Hash.Add(hash, word);
            }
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
        private ulong[] store = Array.Empty<ulong>();
        private int used;
        private int stateWords;
        private Node[] nodes = new Node[1 << 14];
        private int nodesUsed = 1;
        private int rootsUsed;
        // How often all has been forgotten, which makes what blocks remember stale too.
        private ulong epoch;
        // Where the block that is being learnt has come to.
        private int root;
        private int latest;
        // Counted in instructions that need not be timed.
        private int credit = MostCredit;
        private int blocksPassed;

        private readonly Pipeline pipeline;
        private readonly StateCopier copier;
        private readonly LineCache[] caches;
        private readonly Dictionary<ulong, int> states = new Dictionary<ulong, int>();
        private readonly (ulong Key, int Node)[] roots = new (ulong, int)[RootCount];

        private const int Unsaved = -1;
        private const int None = 0;
        private const byte Outcome = byte.MaxValue;
        // A miss takes as long as timing this many instructions.
        private const int MissInstructions = 15;
        private const int MostCredit = 60000;
        private const int PauseBlocks = 4000;
        private const int MostWords = 1 << 20;
        private const int MostNodes = 1 << 19;
        private const int RootCount = 1 << 16;

        // A question to a cache. Or an Outcome, with the next state in IfHeld and the cycles in IfNot.
        private struct Node
        {
            public uint Line;
            public int IfHeld;
            public int IfNot;
            public byte Cache;
            public bool Uses;
            // The latest.
            public bool Answer;
        }
    }
}
