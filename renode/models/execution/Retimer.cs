// Times what ran once more, in a fresh layout at several alignments, to learn how many of its cycles
// are owed to where the linker put it. It has a pipeline of its own, so no measurement is touched.
// Operands, misaligned accesses and kinds of memory are unchanged. See docs/reference/compare.md.
namespace Antmicro.Renode.Peripherals.Cipherbench
{
    using System;
    using System.Collections.Generic;
    using System.Runtime.CompilerServices;
    using Antmicro.Renode.Peripherals.Bus;

    internal sealed class Retimer
    {
        public Retimer(IBusController bus, ExecutionTracker tracker, BlockTimer measuring)
        {
            (this.tracker, this.measuring) = (tracker, measuring);
            timer = new BlockTimer(bus, tracker.Core, tracker.Profile, 0);
            layout = new Layout(bus);
            memory = timer.Memory;
            // Only a prefetcher cares where in a line a jump lands. The core cares where in a word.
            turnsLog2 = memory.HasPrefetcher ? 2 : 1;
        }

        [MethodImpl(MethodImplOptions.AggressiveOptimization)]
        public void Record(Block block, ReadOnlySpan<DataAccess> made, uint next, long cycles)
        {
            if(stepCount == steps.Length || accessCount + made.Length > accesses.Length)
            {
                Array.Resize(ref steps, Math.Max(steps.Length, 2 * stepCount));
                Array.Resize(ref accesses, Math.Max(accesses.Length, 2 * (accessCount + made.Length)));
            }
            if(block.Retimed == null)
            {
                blocks.Add(block.Retimed = new RetimedBlock { Original = block, Number = blocks.Count });
            }
            made.CopyTo(accesses.AsSpan(accessCount));
            steps[stepCount++] = new Step
            {
                Block = block.Retimed.Number,
                Next = next,
                Cycles = (int)cycles,
                Operands = tracker.Operands,
                FirstAccess = accessCount,
                AccessCount = made.Length,
            };
            accessCount += made.Length;
            instructions += block.Count;
            if(instructions > MostInstructions && next != block.End)
            {
                Retime();
            }
        }

        public void Commit() => committed = (stepCount, accessCount, instructions);

        // Forgets what was recorded since Commit.
        public void Discard() => (stepCount, accessCount, instructions) = committed;

        public void Begin() => (committed, stepCount, accessCount, instructions, change, retimed) = (default, 0, 0, 0, 0, 0);

        // Returns the cycles that the fresh layout adds, as a mean over its alignments.
        public long Finish()
        {
            Discard();
            Retime();
            return change >> turnsLog2;
        }

        [MethodImpl(MethodImplOptions.AggressiveOptimization)]
        private void Retime()
        {
            layout.Clear();
            blocks.ForEach(block => block.Runs = 0);
            var placesData = memory.TimesFlashDataByAddress;
            foreach(ref readonly var step in steps.AsSpan(0, stepCount))
            {
                var block = blocks[step.Block];
                block.Runs++;
                block.Piece = layout.Use(block.Original.Address, block.Original.End - block.Original.Address, block.Original.Count);
                block.Piece.Runs = true;
                change -= (long)step.Cycles << turnsLog2;
                foreach(ref readonly var access in accesses.AsSpan(step.FirstAccess, placesData ? step.AccessCount : 0))
                {
                    if(memory.IsFlash(access.Address))
                    {
                        layout.Use(access.Address, 1, 1);
                    }
                }
            }
            layout.Arrange(memory);
            var end = 0L;
            for(var turn = 0; turn < 1 << turnsLog2; turn++)
            {
                Warm(Shifts[turn]);
                end = TimeAt(turn);
            }
            (committed, stepCount, accessCount, instructions, retimed) = (default, 0, 0, 0, end);
        }

        // As a warm-up call would, with the busiest pieces last.
        private void Warm(uint shift)
        {
            timer.StartAfreshLike(measuring);
            for(var i = layout.Used.Count - 1; i >= 0; i--)
            {
                var piece = layout.Used[i];
                var (low, high) = (piece.Low + piece.Distance + shift, piece.High + piece.Distance + shift);
                for(var line = low - low % Layout.LineBytes; line < high && memory.IsFlash(line); line += Layout.LineBytes)
                {
                    timer.Now += WarmingCycles;
                    _ = piece.Runs ? memory.Fetch(line, timer.Now) : memory.Access(line, timer.Now, stores: false);
                }
            }
            timer.Now += WarmingCycles;
        }

        // The start of a call is timed at every alignment. After that they take turns, a slice each.
        // A slice ends at a jump, so that it does not depend on where Renode cuts blocks.
        [MethodImpl(MethodImplOptions.AggressiveOptimization)]
        private long TimeAt(int turn)
        {
            var (done, slice, weight, jumped) = (retimed, -1L, 0, true);
            for(var i = 0; i < stepCount; i++)
            {
                if(jumped && slice != done / SliceInstructions)
                {
                    var before = weight;
                    slice = done / SliceInstructions;
                    weight = done < SharedInstructions << turnsLog2 ? 1 : TurnOf(slice) == turn ? 1 << turnsLog2 : 0;
                    // In a cache of two lines, how a loop was entered can decide its speed for good.
                    if(memory.HasTinyCache)
                    {
                        timer.StartAfreshLike(measuring);
                        before = 0;
                    }
                    if(before == 0 && weight != 0 && i > 0)
                    {
                        Time(steps[i - 1], turn);
                    }
                }
                change += weight == 0 ? 0 : weight * Time(steps[i], turn);
                var block = blocks[steps[i].Block].Original;
                (done, jumped) = (done + block.Count, steps[i].Next != block.End);
            }
            return done;
        }

        // Each round begins with another, so that no loop keeps step with the turns.
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        private int TurnOf(long slice) => (int)((ulong)slice + Hash.Mix((ulong)slice >> turnsLog2)) & ((1 << turnsLog2) - 1);

        [MethodImpl(MethodImplOptions.AggressiveOptimization)]
        private long Time(in Step step, int turn)
        {
            var (block, shift) = (blocks[step.Block], Shifts[turn]);
            var distance = block.Piece.Distance + shift;
            ref var copy = ref block.Copies[turn];
            if(copy?.Address != block.Original.Address + distance)
            {
                copy = new Block(block.Original, distance, ++copiesMade);
            }
            var made = moved.AsSpan(0, step.AccessCount);
            accesses.AsSpan(step.FirstAccess, step.AccessCount).CopyTo(made);
            var placesData = memory.TimesFlashDataByAddress;
            foreach(ref var access in made)
            {
                access.Pc += distance;
                if(placesData && memory.IsFlash(access.Address))
                {
                    var within = (access.SizeBytes - 1) & 3;
                    access.Address = (access.Address + layout.PieceAt(access.Address).Distance + shift) & ~within | access.Address & within;
                }
            }
            var next = step.Next == Block.Nowhere ? step.Next : step.Next + layout.PieceAt(step.Next).Distance + shift;
            var start = timer.Now;
            if(tracker.Shortcuts && block.Runs >= RunsWorthRemembering && !copy.NeedsRegisters)
            {
                timer.TimeFromMemory(copy, made, next);
            }
            else
            {
                timer.Time(copy, made, next, step.Operands, Array.Empty<IExecutionObserver>());
            }
            return timer.Now - start;
        }

        // Every place in a line of 8 bytes, and both halves of a line of 16.
        public static readonly uint[] Shifts = { 0, 10, 4, 14 };

        private Step[] steps = new Step[1 << 12];
        private DataAccess[] accesses = new DataAccess[1 << 14];
        private int stepCount;
        private int accessCount;
        private int instructions;
        private (int Steps, int Accesses, int Instructions) committed;
        // Instructions of this sample that are done with, and their change summed over the alignments.
        private long retimed;
        private long change;
        private uint copiesMade;

        private readonly ExecutionTracker tracker;
        private readonly BlockTimer measuring;
        private readonly BlockTimer timer;
        private readonly MemorySystem memory;
        private readonly Layout layout;
        private readonly int turnsLog2;
        private readonly List<RetimedBlock> blocks = new List<RetimedBlock>();
        private readonly DataAccess[] moved = new DataAccess[AccessLog.MostAccesses];

        // For each alignment.
        private const int SharedInstructions = 1 << 13;
        private const int SliceInstructions = 1 << 10;
        // A longer call is laid out and timed in parts, which bounds the memory that it takes.
        private const int MostInstructions = 1 << 20;
        private const int RunsWorthRemembering = 4;
        // Longer than any read of flash.
        private const int WarmingCycles = 64;

        private struct Step
        {
            public int Block;
            public uint Next;
            public int Cycles;
            public int FirstAccess;
            public int AccessCount;
            public Operands Operands;
        }
    }

    internal sealed class RetimedBlock
    {
        public Block Original;
        public int Number;
        public int Runs;
        public Piece Piece;
        public readonly Block[] Copies = new Block[Retimer.Shifts.Length];
    }
}
