// Turns Renode's block and memory hooks into the instruction stream that a pipeline times.
// What runs for every instruction is marked for optimisation, or .NET would start it unoptimised.
// Renode has one slot for each of these hooks, so whatever else watches execution is an Observer.
namespace Antmicro.Renode.Peripherals.Cipherbench
{
    using System;
    using System.Runtime.CompilerServices;
    using Antmicro.Renode.Logging.Profiling;
    using Antmicro.Renode.Peripherals.Bus;
    using Antmicro.Renode.Peripherals.CPU;

    // Calls come on the CPU's thread, in program order, and do not depend on how Renode cuts blocks.
    public interface IExecutionObserver
    {
        // `accesses` are the instruction's data accesses, valid during the call only.
        void Executed(Instruction instruction, ReadOnlySpan<DataAccess> accesses);

        // The firmware has read the counter; the instruction that did so has been reported.
        void CounterRead();
    }

    public struct DataAccess
    {
        public uint Pc;
        public uint Address;
        public uint Value;
        // False where Renode has no plain memory: a peripheral, or nothing at all.
        public bool InMemory;
    }

    public sealed class ExecutionTracker
    {
        public ExecutionTracker(IBusController bus, TranslationCPU cpu, string core, string profile)
        {
            this.cpu = cpu;
            this.core = core;
            Profile = profile;
            Decoder = new Decoder(bus, cpu);
            Reset();
            hooks = new CpuHooks(cpu, BeginBlock, EndBlock, Access);
            cpu.AddHookAtInterruptBegin(EnterException);
            cpu.AddHookAtInterruptEnd(_ => LeaveException());
        }

        public void Reset()
        {
            // Time never runs backwards for the engines that compare with it.
            var now = Pipeline?.Now ?? 0;
            Memory = new MemorySystem(Profile);
            Pipeline = Pipeline.For(core, Memory);
            Pipeline.Now = now;
            Decoder.Clear();
            inBlock = false;
            jumped = true;
            exceptionDepth = 0;
        }

        // During a bus access, times the instructions of the current block that came before it.
        // Returns whether there is such an access.
        public bool CatchUp()
        {
            if(!inBlock || !cpu.OnPossessedThread)
            {
                return false;
            }
            var pc = hooks.Register(15);
            while(timed < blockLength && next + Decoder.At(next).SizeBytes <= pc)
            {
                Step();
            }
            if(next > pc)
            {
                return false;
            }
            Pipeline.ContinueAt(next);
            return true;
        }

        // Also times the load that is reading this address, so that the counter gives its data cycle.
        public void CatchUpThroughLoad(uint address)
        {
            if(CatchUp() && Decoder.At(next).Kind == InstructionKind.Load)
            {
                Access(next, (uint)MemoryOperation.MemoryIORead, address, 4, 0);
                Step();
            }
        }

        // The memory profile that the next Reset applies.
        public string Profile { get; set; }

        // Instructions that were timed for the slowest operands, because theirs were not known.
        public ulong AssumedOperands { get; private set; }

        public bool HasModel => !(Pipeline is InstructionCounter);

        // The lowest stack pointer since this was last set.
        public uint LowestSp { get; set; }

        public Decoder Decoder { get; }

        public MemorySystem Memory { get; private set; }

        public Pipeline Pipeline { get; private set; }

        public IExecutionObserver Observer { get; set; }

        public ulong Instructions { get; private set; }

        // The first instruction without a rule since this was last cleared.
        public Instruction Unknown { get; set; }

        [MethodImpl(MethodImplOptions.AggressiveOptimization)]
        private void BeginBlock(ulong pc, uint length)
        {
            // A block that Renode merely cut in two goes on as if it had not.
            if(pc != next || jumped)
            {
                var first = Decoder.At((uint)pc);
                followsOperands = first.NeedsOperandsAhead ??= NeedsOperandsAhead(first);
                if(followsOperands)
                {
                    operands.Capture(hooks);
                }
            }
            if(exceptionDepth == 0)
            {
                LowestSp = Math.Min(LowestSp, hooks.Register(13));
            }
            inBlock = true;
            next = (uint)pc;
            blockLength = length;
            timed = 0;
            accessCount = accessesTimed = 0;
        }

        private bool NeedsOperandsAhead(Instruction it)
        {
            for(var left = LongestRun; left > 0 && !it.Jumps && it.Kind != InstructionKind.Unknown; left--)
            {
                if(Pipeline.NeedsOperands(it))
                {
                    return Pipeline.Knows(it);
                }
                it = Decoder.At(it.Address + it.SizeBytes);
            }
            return false;
        }

        // A block that is cut short may be reported twice, or under the address where it stopped.
        [MethodImpl(MethodImplOptions.AggressiveOptimization)]
        private void EndBlock(ulong _, uint executed)
        {
            while(inBlock && timed < Math.Min(executed, blockLength))
            {
                Step();
            }
            inBlock = false;
        }

        [MethodImpl(MethodImplOptions.AggressiveOptimization)]
        private void Access(ulong pc, uint kind, ulong address, uint sizeBytes, ulong value)
        {
            var operation = (MemoryOperation)kind;
            if(!inBlock || operation == MemoryOperation.InsnFetch)
            {
                return;
            }
            if(operation == MemoryOperation.MemoryWrite)
            {
                Decoder.NoteStore((uint)address);
            }
            else if(operation == MemoryOperation.MemoryIOWrite && address == Memory.ControlAddress)
            {
                CatchUp();
                Memory.Control((uint)value);
            }
            if(accessCount == accesses.Length)
            {
                Array.Resize(ref accesses, 2 * accessCount);
            }
            accesses[accessCount++] = new DataAccess
            {
                Pc = (uint)pc, Address = (uint)address, Value = (uint)value,
                InMemory = operation == MemoryOperation.MemoryRead || operation == MemoryOperation.MemoryWrite,
            };
        }

        [MethodImpl(MethodImplOptions.AggressiveOptimization)]
        private void Step()
        {
            var it = Decoder.At(next);
            var first = accessesTimed;
            // For a 32-bit LDM, STM, LDRD or STRD, Renode's PC points into the middle of the instruction.
            for(; accessesTimed < accessCount && accesses[accessesTimed].Pc < next + it.SizeBytes; accessesTimed++)
            {
                // An earlier address is the hook's report of a load that CatchUpThroughLoad has timed.
                first += accesses[accessesTimed].Pc < next ? 1 : 0;
            }
            var accessed = accessesTimed > first;
            if(!Pipeline.Knows(it))
            {
                Unknown ??= it;
            }
            if(followsOperands)
            {
                FollowOperands(it, accesses.AsSpan(first, accessesTimed - first));
            }
            Pipeline.Execute(it, accessed, accessed ? accesses[first].Address : 0);
            Observer?.Executed(it, accesses.AsSpan(first, accessesTimed - first));
            next += it.SizeBytes;
            jumped = it.Jumps;
            timed++;
            Instructions++;
        }

        private void FollowOperands(Instruction it, ReadOnlySpan<DataAccess> itsAccesses)
        {
            Pipeline.Left = Pipeline.Right = null;
            if(Pipeline.NeedsOperands(it))
            {
                Pipeline.Left = operands.Left(it);
                Pipeline.Right = operands.Right(it);
                AssumedOperands += Pipeline.Left == null || Pipeline.Right == null ? 1u : 0u;
            }
            operands.Follow(it, itsAccesses);
        }

        // When an interrupt comes depends on the host, so a handler leaves no trace in the caches.
        private void EnterException(ulong cause)
        {
            // Renode reports a fault or SVC when it is raised, too. Only this cause enters a handler.
            if(cause != InterruptTaken)
            {
                return;
            }
            if(exceptionDepth++ == 0)
            {
                Memory.SaveCaches();
            }
            Pipeline.EnterException();
        }

        private void LeaveException()
        {
            if(exceptionDepth > 0 && --exceptionDepth == 0)
            {
                Memory.RestoreCaches();
            }
            Pipeline.LeaveException();
        }

        private bool inBlock;
        private bool jumped;
        private bool followsOperands;
        // The first instruction of the current block that has not been timed.
        private uint next;
        private uint timed;
        private uint blockLength;
        private DataAccess[] accesses = new DataAccess[256];
        private int accessCount;
        private int accessesTimed;
        private int exceptionDepth;

        private readonly TranslationCPU cpu;
        private readonly string core;
        private readonly Operands operands = new Operands();
        private readonly CpuHooks hooks;

        private const int LongestRun = 1 << 16;
        private const ulong InterruptTaken = 5;
    }
}
