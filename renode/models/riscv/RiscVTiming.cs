// The timing model on a RISC-V core, where it serves the counters' CSRs. On the bus it has only
// its window. See docs/internals/cores.md.
namespace Antmicro.Renode.Peripherals.Cipherbench
{
    using System;
    using Antmicro.Renode.Core;
    using Antmicro.Renode.Peripherals.CPU;

    public class RiscVTiming : CortexMTiming
    {
        public RiscVTiming(IMachine machine, RiscV32 cpu, string core, string memory = "ideal") : base(machine, cpu, core, memory, "none")
        {
            if(cpu is Hazard3 hazard3)
            {
                hazard3.Accessed = Tracker.Accessed;
            }
            cycles = new Total(() => Cycles);
            retired = new Total(() => cpu.ExecutedInstructions);
            foreach(var (csr, shift) in new[] { (0xB00, 0), (0xB80, 32), (0xC00, 0), (0xC80, 32) })
            {
                cpu.RegisterCSR((ushort)csr, () => ReadCycles() >> shift & uint.MaxValue, value => WriteCycles((uint)value, shift));
                cpu.RegisterCSR((ushort)(csr + 2), () => retired.Value >> shift & uint.MaxValue, value => retired.Write((uint)value, shift));
            }
            // To register mcountinhibit as a CSR would take mstatus too: Renode's look-up drops a bit.
            cpu.InstallCustomInstruction("001100100000xxxxxxxxxxxxx1110011", code => AccessInhibit(cpu, (uint)code));
        }

        // Hazard3's counters stand still until the firmware starts them.
        public override void Reset()
        {
            base.Reset();
            cycles.Reset();
            retired.Reset();
        }

        private ulong ReadCycles()
        {
            Tracker.CatchUpThroughInstruction();
            Array.ForEach(Tracker.Observers, observer => observer.CounterRead());
            return cycles.Value;
        }

        private void WriteCycles(uint value, int shift)
        {
            cycles.Write(value, shift);
            MarkCounterDisturbed();
        }

        private void AccessInhibit(RiscV32 cpu, uint code)
        {
            var before = (cycles.Runs ? 0u : 1u) | (retired.Runs ? 0u : 4u);
            var operand = code.Bit(14) ? code.Bits(19, 15) : (uint)cpu.GetRegister((int)code.Bits(19, 15)).RawValue;
            var mask = code.Bits(13, 12) switch
            {
                1 => operand,
                2 => before | operand,
                _ => before & ~operand,
            };
            if(code.Bits(11, 7) != 0)
            {
                cpu.SetRegister((int)code.Bits(11, 7), before);
            }
            if(cycles.Runs && mask.Bit(0))
            {
                MarkCounterDisturbed();
            }
            cycles.Run(!mask.Bit(0));
            retired.Run(!mask.Bit(2));
        }

        private readonly Total cycles;
        private readonly Total retired;

        // A 64-bit count that follows a source while it runs.
        private sealed class Total
        {
            public Total(Func<ulong> source) => this.source = source;

            public void Reset() => (start, Runs) = (0, false);

            public void Run(bool runs) => (start, sourceAtStart, Runs) = (Value, source(), runs);

            public void Write(uint half, int shift) =>
                (start, sourceAtStart) = (Value & ~((ulong)uint.MaxValue << shift) | (ulong)half << shift, source());

            public ulong Value => Runs ? start + source() - sourceAtStart : start;

            public bool Runs { get; private set; }

            private ulong start;
            private ulong sourceAtStart;

            private readonly Func<ulong> source;
        }
    }
}
