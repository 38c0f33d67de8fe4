namespace Antmicro.Renode.Peripherals.Cipherbench
{
    using Antmicro.Renode.Core;
    using Antmicro.Renode.Peripherals.CPU;

    internal sealed class LoneRiscV : LoneCore
    {
        public LoneRiscV(IMachine machine, string name)
        {
            Cpu = cpu = new Hazard3(machine);
            machine.SystemBus.Register(cpu, new CPURegistrationPoint());
            Timing = new RiscVTiming(machine, cpu, name);
        }

        public override void Enter(uint entry, uint stack, uint exit, uint globalPointer)
        {
            cpu.Reset();
            // FunctionTimer then sees the access, and can name its address.
            cpu.LetMisalignedPass();
            cpu.MTVEC = exit;
            cpu.SetRegister(1, exit);
            cpu.SetRegister(RiscV.Sp, stack);
            cpu.SetRegister(3, globalPointer);
            cpu.PC = entry;
        }

        public override bool NeedsAlignment(Instruction it) => true;

        public override byte[] Sleep => new byte[] { 0x73, 0x00, 0x50, 0x10 };

        private readonly Hazard3 cpu;
    }
}
