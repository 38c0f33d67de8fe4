// Times functions on a machine made for the purpose. host/cipherbench/cycles.py writes the request
// and words the answer.
namespace Antmicro.Renode.Peripherals.Cipherbench
{
    using System;
    using System.Collections.Generic;
    using System.IO;
    using System.Linq;
    using System.Runtime.CompilerServices;
    using System.Text.Json;
    using Antmicro.Renode.Core;
    using Antmicro.Renode.Peripherals.Bus;
    using Antmicro.Renode.Peripherals.CPU;
    using Antmicro.Renode.Peripherals.IRQControllers;
    using Antmicro.Renode.Peripherals.Memory;
    using Antmicro.Renode.Time;

    public static class FunctionTimerExtensions
    {
        public static void TimeFunctions(this Emulation emulation, string requestPath, string answerPath)
        {
            using var request = JsonDocument.Parse(File.ReadAllText(requestPath));
            emulation.MasterTimeSource.AdvanceImmediately = true;
            emulation.MasterTimeSource.Quantum = FunctionTimer.Slice;
            var answers = new List<string>();
            foreach(var job in request.RootElement.EnumerateArray())
            {
                using var timer = new FunctionTimer(emulation, job);
                answers.AddRange(job.GetProperty("calls").EnumerateArray().Select(timer.Time));
            }
            File.WriteAllText(answerPath, $"[{string.Join(",", answers)}]");
        }
    }

    internal sealed class FunctionTimer : IExecutionObserver, IDisposable
    {
        public FunctionTimer(Emulation emulation, JsonElement job)
        {
            this.emulation = emulation;
            this.job = job;
            var core = job.GetProperty("core").GetString();
            machine = new Machine();
            emulation.AddMachine(machine);
            machine.LocalTimeSource.AdvanceImmediately = true;
            machine.LocalTimeSource.Quantum = Slice;
            bus = machine.SystemBus;
            nvic = new NVIC(machine);
            // A small core runs as a larger one, so that it is our decoder that names what a core lacks.
            cpu = new CortexM(Catalogue.Cores[core].EmulatedAs, machine, nvic);
            bus.Register(cpu, new CPURegistrationPoint());
            bus.Register(nvic, new BusRangeRegistration(0xE000E000, 0x1000));
            nvic.IRQ.Connect(cpu, 0);
            timing = new CortexMTiming(machine, cpu, core);
            bus.Register(timing, new BusRangeRegistration(0xE0001000, 0x1000));
            machine.SetLocalName(cpu, "cpu");
            foreach(var (start, sizeBytes) in Spans("mapped"))
            {
                memories.Add(new MappedMemory(machine, sizeBytes));
                bus.Register(memories.Last(), new BusRangeRegistration(start, sizeBytes));
            }
            returnAddress = job.GetProperty("return_address").GetUInt32();
            tracker = timing.Tracker;
            tracker.Observer = this;
            cpu.AddHookAtInterruptBegin(_ => Stop("fault", tracker.Decoder.At((uint)cpu.PC.RawValue)));
            cpu.Halted += halt =>
            {
                if(halt.Reason == HaltReason.Abort)
                {
                    Stop("astray", last, (uint)cpu.PC.RawValue);
                }
            };
        }

        public string Time(JsonElement call)
        {
            tracker.Profile = call.GetProperty("memory").GetString();
            timing.Reset();
            foreach(var (start, sizeBytes) in Spans("writable"))
            {
                tracker.Memory.AddRam(start, sizeBytes);
            }
            Run(call);
            if(outcome == "returned" && call.GetProperty("warm").GetBoolean() && instructions < WarmEnoughInstructions)
            {
                Run(call);
            }
            return $"{{\"outcome\":\"{outcome}\",\"cycles\":{cycles},\"instructions\":{instructions},"
                + $"\"pc\":{culprit?.Address ?? 0},\"encoding\":{culprit?.Encoding ?? 0},\"address\":{address},"
                + $"\"assumed_operands\":{assumedOperands}}}";
        }

        [MethodImpl(MethodImplOptions.AggressiveOptimization)]
        public void Executed(Instruction it, ReadOnlySpan<DataAccess> accesses)
        {
            if(outcome != null)
            {
                return;
            }
            if(it.Address == returnAddress)
            {
                finished = tracker.Pipeline.Now - 1;
                Stop("returned", null);
                return;
            }
            instructions++;
            last = it;
            if(!tracker.Pipeline.Knows(it))
            {
                Stop(it.Kind == InstructionKind.Unknown ? "unknown" : "lacking", it);
            }
            else if(it.Kind == InstructionKind.Sleep || (it.Target == it.Address && it.Kind == InstructionKind.Branch && !it.Conditional))
            {
                Stop(it.Kind == InstructionKind.Sleep ? "sleeps" : "spins", it);
            }
            foreach(ref readonly var access in accesses)
            {
                if(!access.InMemory && !IsCoreRegister(access.Address))
                {
                    Stop("unmapped", it, access.Address);
                }
                else if((access.Address & (it.TransferBytes - 1)) != 0 && NeedsAlignment(it))
                {
                    Stop("unaligned", it, access.Address);
                }
            }
        }

        public void CounterRead() { }

        public void Dispose() => emulation.RemoveMachine(machine);

        private void Run(JsonElement call)
        {
            Load();
            var entry = call.GetProperty("entry").GetUInt32();
            var limit = job.GetProperty("max_instructions").GetUInt64();
            cpu.VectorTableOffset = returnAddress;
            cpu.SP = job.GetProperty("stack").GetUInt32();
            cpu.LR = returnAddress | 1;
            cpu.PC = entry | 1;
            tracker.Pipeline.Idle();
            tracker.Pipeline.ContinueAt(entry);
            var start = tracker.Pipeline.Now;
            (outcome, culprit, last, address, instructions) = (null, null, null, 0, 0);
            var assumedBefore = tracker.AssumedOperands;
            while(outcome == null)
            {
                var before = instructions;
                emulation.RunFor(Slice);
                if(instructions == before)
                {
                    Stop("fault", last);
                }
                else if(instructions >= limit)
                {
                    Stop("endless", last);
                }
            }
            cycles = finished - start;
            assumedOperands = tracker.AssumedOperands - assumedBefore;
        }

        private void Load()
        {
            memories.ForEach(memory => memory.ZeroAll());
            foreach(var content in job.GetProperty("contents").EnumerateArray())
            {
                bus.WriteBytes(content[1].GetBytesFromBase64(), content[0].GetUInt32());
            }
            bus.WriteDoubleWord(returnAddress, MoveThenSleep);
            // The same page is the vector table, and every exception ends there too.
            for(uint vector = 1; vector < 16; vector++)
            {
                bus.WriteDoubleWord(returnAddress + 4 * vector, returnAddress | 1);
            }
            nvic.Reset();
            cpu.Reset();
            nvic.WriteDoubleWord(CoprocessorAccess, 0xF << 20);
            tracker.Decoder.Clear();
        }

        private void Stop(string reason, Instruction it, uint at = 0)
        {
            if(outcome == null)
            {
                (outcome, culprit, address) = (reason, it, at);
            }
        }

        private bool NeedsAlignment(Instruction it) =>
            tracker.Pipeline.Set == InstructionSet.Armv6M || it.Set == InstructionSet.Armv7EM
            || it.Kind == InstructionKind.LoadMultiple || it.Kind == InstructionKind.StoreMultiple;

        private static bool IsCoreRegister(uint at) => at >> 12 == 0xE0001 || at >> 12 == 0xE000E;

        private IEnumerable<(uint Start, uint SizeBytes)> Spans(string name) =>
            job.GetProperty(name).EnumerateArray().Select(span => (span[0].GetUInt32(), span[1].GetUInt32()));

        private string outcome;
        private Instruction culprit;
        private Instruction last;
        private uint address;
        private ulong instructions;
        private ulong assumedOperands;
        private long finished;
        private long cycles;

        private readonly Emulation emulation;
        private readonly Machine machine;
        private readonly JsonElement job;
        private readonly IBusController bus;
        private readonly NVIC nvic;
        private readonly CortexM cpu;
        private readonly CortexMTiming timing;
        private readonly ExecutionTracker tracker;
        private readonly List<MappedMemory> memories = new List<MappedMemory>();
        private readonly uint returnAddress;

        public static readonly TimeInterval Slice = TimeInterval.FromMilliseconds(10);

        // Beyond this, filling the caches is under 0.1% of the time, and one run is enough.
        private const ulong WarmEnoughInstructions = 2_000_000;
        // The function returns to `mov r8, r8; wfi`. The one cycle of the move is taken off again.
        private const uint MoveThenSleep = 0xBF3046C0;
        private const long CoprocessorAccess = 0xD88;
    }
}
