// A core with its timing model and nothing else, on which FunctionTimer enters any code.
namespace Antmicro.Renode.Peripherals.Cipherbench
{
    using Antmicro.Renode.Core;
    using Antmicro.Renode.Peripherals.Bus;
    using Antmicro.Renode.Peripherals.CPU;
    using Antmicro.Renode.Peripherals.IRQControllers;

    internal abstract class LoneCore
    {
        public static LoneCore For(IMachine machine, string name) =>
            Entries.Cores[name].InstructionSet == InstructionSet.Rv32 ? new LoneRiscV(machine, name) : new LoneCortexM(machine, name);

        // Resets the core. A return, and any exception, then leads to the page at `exit`.
        public abstract void Enter(uint entry, uint stack, uint exit, uint globalPointer);

        public abstract bool NeedsAlignment(Instruction it);

        public virtual bool IsOwnRegister(uint address) => false;

        // An instruction that waits for an interrupt.
        public abstract byte[] Sleep { get; }

        public TranslationCPU Cpu { get; protected set; }

        public CortexMTiming Timing { get; protected set; }
    }

    internal sealed class LoneCortexM : LoneCore
    {
        public LoneCortexM(IMachine machine, string name)
        {
            (bus, core) = (machine.SystemBus, Entries.Cores[name]);
            nvic = new NVIC(machine);
            // A small core runs as a larger one, so that it is our decoder that names what a core lacks.
            Cpu = cpu = new CortexM(core.EmulatedAs, machine, nvic);
            bus.Register(cpu, new CPURegistrationPoint());
            bus.Register(nvic, new BusRangeRegistration(0xE000E000, 0x1000));
            nvic.IRQ.Connect(cpu, 0);
            Timing = new CortexMTiming(machine, cpu, name);
            bus.Register(Timing, new BusRangeRegistration(0xE0001000, 0x1000));
        }

        public override void Enter(uint entry, uint stack, uint exit, uint globalPointer)
        {
            for(uint vector = 1; vector < 16; vector++)
            {
                bus.WriteDoubleWord(exit + 4 * vector, exit | 1);
            }
            nvic.Reset();
            cpu.Reset();
            nvic.WriteDoubleWord(CoprocessorAccess, 0xF << 20);
            cpu.VectorTableOffset = exit;
            cpu.SP = stack;
            cpu.LR = exit | 1;
            cpu.PC = entry | 1;
        }

        public override bool NeedsAlignment(Instruction it) =>
            core.InstructionSet == InstructionSet.Armv6M || it.Set > InstructionSet.Armv7M
            || it.Kind == InstructionKind.LoadMultiple || it.Kind == InstructionKind.StoreMultiple;

        public override bool IsOwnRegister(uint address) => address >> 12 is 0xE0001 or 0xE000E;

        public override byte[] Sleep => new byte[] { 0x30, 0xBF };

        private readonly IBusController bus;
        private readonly Core core;
        private readonly NVIC nvic;
        private readonly CortexM cpu;

        private const long CoprocessorAccess = 0xD88;
    }
}
