// Cortex-M3 and Cortex-M4. Sources, as docs/timing-model.md lists them in full:
//   [TRM]     the load and store timings of both Technical Reference Manuals
//   [TRM-G]   Arm DDI 0337G, table 15-3: the stage that issues each branch's target
//   [jnk0le]  Jan Oleksiewicz's pipeline measurements on STM32F103 and STM32F407
//   [CMEmu]   the University of Warsaw's measurements on CC2650
namespace Antmicro.Renode.Peripherals.Cipherbench
{
    using System;
    using System.Runtime.CompilerServices;
    using static InstructionKind;

    public sealed class MainlinePipeline : Pipeline
    {
        public MainlinePipeline(MemorySystem memory, Core core)
        {
            this.memory = memory;
            prefetch = new PrefetchUnit(memory);
            Set = core.Set;
            // Fetches over the system bus are registered, and so take two cycles each.
            memory.SystemFetchWaitStates = 1;
        }

        [MethodImpl(MethodImplOptions.AggressiveOptimization)]
        public override void Execute(Instruction it, bool accessed, uint address)
        {
            ContinueAt(it.Address);
            var conditional = it.Conditional || coveredByIt > 0;
            coveredByIt = it.Kind == IfThen ? it.Count : Math.Max(coveredByIt - 1, 0);
            next = it.Address + it.SizeBytes;

            // Behind a multi-cycle instruction the buffer does not count on the halfword that is
            // about to leave it, so the third unaligned 32-bit instruction comes late [jnk0le].
            prefetch.MakeRoom(it.Address + (lastWasLong ? 0 : 2u), started);
            var arrival = prefetch.Arrival(next - 2);
            if(it.Kind == IfThen && Folds(arrival))
            {
                last = it;
                return;
            }
            decoded = Math.Max(arrival, started);
            started = Math.Max(decoded + 1, Earliest(it, accessed));

            var finished = accessed && it.Transfers > 0 ? Transfer(it, address) : started + Cycles(it);
            lastWasLong = accessed || finished - started > 1;
            lastAccessed = accessed;
            Advance(finished, accessed ? Cause.LoadStalls : Cause.Execution);
            if(it.Jumps || it.Kind == InstructionBarrier)
            {
                next = conditional ? next : Nowhere;
                speculated = conditional && it.Kind == Branch;
                targetIssued = TargetIssue(it);
            }
            last = it;
        }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public override void ContinueAt(uint address)
        {
            if(address != next)
            {
                prefetch.Restart(address, last.Jumps || last.Kind == InstructionBarrier ? targetIssued : Now);
                Advance(prefetch.Arrival(address) + 1, Cause.Branches);
                next = address;
                lastWasLong = lastAccessed = false;
            }
            else if(speculated)
            {
                prefetch.Waste(last.Target, targetIssued);
            }
            speculated = false;
        }

        public override void Idle() => Interrupt(ExceptionEntryCycles);

        public override void EnterException()
        {
            Interrupt(ExceptionEntryCycles);
            interruptedIt = interruptedIt << 3 | (uint)coveredByIt;
            coveredByIt = 0;
        }

        public override void LeaveException()
        {
            Interrupt(ExceptionReturnCycles);
            coveredByIt = (int)(interruptedIt & 7);
            interruptedIt >>= 3;
        }

        // The stalled access is the next instruction's, whatever overlap that would have had.
        public override void Stall(long cycles)
        {
            base.Stall(cycles);
            started += cycles;
            storeDone += cycles;
        }

        private void Interrupt(int cycles)
        {
            Spend(cycles - RefillCycles, Cause.Branches);
            next = Nowhere;
            last = Nothing;
        }

        // An IT costs nothing when it is decoded together with a 16-bit instruction, unless
        // that one is a transfer or a branch, or writes SP [CMEmu].
        private bool Folds(long arrival) =>
            last.SizeBytes == 2 && (last.Kind == Alu || last.Kind == Nop) && (last.Writes & Instruction.Sp) == 0
            && arrival < started;

        // The first cycle in which the instruction may execute, had it been decoded in time.
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        private long Earliest(Instruction it, bool accessed)
        {
            if(it.Transfers == 0)
            {
                if(it.FloatReads != 0)
                {
                    return FloatOperandsReady(it);
                }
                // A NOP hides in the second cycle of a load or of a register-offset store [jnk0le].
                var hides = it.Kind == Nop && lastAccessed && (last.Kind == Load || last.RegisterOffset);
                return hides ? Now - 1 : Now;
            }
            var afterLoad = lastAccessed && last.Kind == Load;
            if(!accessed)
            {
                // Skipped by an IT, and so a NOP [CMEmu].
                return afterLoad ? Now - 1 : Now;
            }
            if((it.AddressRegisters & (last.Writes | last.Writeback)) != 0)
            {
                // Loaded data is forwarded to the address generator. A computed result is not [TRM].
                return last.Kind == Load || last.Transfers > 1 || last.Jumps ? Now : Now + 1;
            }
            // A single transfer sends its address during the data cycle of the load before it [TRM].
            // On Cortex-M3 it must not write its base back [jnk0le].
            var single = it.Kind == Load || it.Kind == Store;
            if(afterLoad && single && (it.Writeback == 0 || Set == InstructionSet.Armv7EM))
            {
                return Now - 1;
            }
            return it.FloatReads != 0 ? FloatOperandsReady(it) : Now;
        }

        // An arithmetic result comes one cycle late, and only integer instructions overtake a
        // division or square root.
        private long FloatOperandsReady(Instruction it) =>
            Math.Max(dividerFree, (it.FloatReads & last.FloatWrites) != 0 ? Now + 1 : Now);

        // Returns the cycle in which the next instruction may execute.
        [MethodImpl(MethodImplOptions.AggressiveOptimization)]
        private long Transfer(Instruction it, uint address)
        {
            var stores = it.Stores;
            // A store may still be in the write buffer: a load waits one cycle longer for it [jnk0le].
            var cycle = started = Math.Max(started, stores ? storeDone - 1 : storeDone);
            if(memory.IsFlash(address))
            {
                prefetch.RunUntil(cycle);
            }
            // An unaligned word goes as two halfwords, or as byte, halfword and byte [TRM].
            var misalignment = address & (it.TransferBytes - 1);
            var pieces = misalignment == 0 ? 1 : it.TransferBytes == 4 && (misalignment & 1) != 0 ? 3 : 2;
            var stride = pieces == 1 ? 4u : it.TransferBytes / 2;
            var lastIssued = cycle;
            for(var left = it.Transfers * pieces; left > 0; left--, address += stride)
            {
                lastIssued = cycle;
                cycle += 1 + memory.Access(address, cycle, stores);
            }
            if(!stores)
            {
                return cycle + (it.Kind == TableBranch ? 2 : 1);
            }
            // With an immediate offset, the data goes out while the next instruction executes [TRM].
            storeDone = cycle + 1;
            return lastIssued + (it.Kind == Store && !it.RegisterOffset ? 1 : 2);
        }

        private int Cycles(Instruction it)
        {
            var isM3 = Set == InstructionSet.Armv7M;
            switch(it.Kind)
            {
            case MultiplyAccumulate:
                return isM3 ? 2 : 1;
            case LongMultiply:
                return isM3 ? EarlyTermination.LongMultiplyCycles(it, Left, Right) : 1;
            case Divide:
                return EarlyTermination.DivideCycles(it, Left, Right);
            case SpecialRegister:
                return it.Writes == 0 ? 2 : 1;
            case MemoryBarrier:
                return 1 + (int)Math.Max(storeDone - started, 0);
            case Float:
                return it.Count;
            case FloatDivide:
                dividerFree = started + it.Count;
                return 1;
            default:
                return 1;
            }
        }

        // The cycle in which the address of a branch's target goes to the bus [TRM-G].
        private long TargetIssue(Instruction it)
        {
            if(it.Transfers > 0 || it.Kind == InstructionBarrier)
            {
                return Now;
            }
            var forwardsLr = it.AddressRegisters == Instruction.Lr && (last.Jumps || (last.Writes & Instruction.Lr) == 0);
            if(speculated)
            {
                // A guess goes out no sooner than the cycle before the branch executes.
                return started - 1;
            }
            return it.Kind == Branch || forwardsLr ? decoded : started;
        }

        private Instruction last = Nothing;
        private bool lastAccessed;
        private bool lastWasLong;
        private bool speculated;
        private uint next = Nowhere;
        private int coveredByIt;
        // A stack of coveredByIt, three bits for each exception in progress.
        private uint interruptedIt;

        // Cycles in which the last instruction was decoded, began to execute and issued its target.
        private long decoded;
        private long started;
        private long targetIssued;
        private long storeDone;
        private long dividerFree;

        private readonly MemorySystem memory;
        private readonly PrefetchUnit prefetch;

        private static readonly Instruction Nothing = new Instruction();

        private const uint Nowhere = 1;
        private const int RefillCycles = 3;
        private const int ExceptionEntryCycles = 12;
        private const int ExceptionReturnCycles = 10;
    }
}
