// All that the tracker and its observers need to know of an instruction set.
namespace Antmicro.Renode.Peripherals.Cipherbench
{
    using System;
    using Antmicro.Renode.Exceptions;
    using Antmicro.Renode.Peripherals.CPU;

    public enum StackMove
    {
        None,
        Down,
        Up,
        Either,
    }

    public abstract class Architecture
    {
        public static Architecture Of(ICPU cpu) => cpu.Architecture switch
        {
            "arm-m" => new Thumb(),
            "riscv" => new RiscV(),
            _ => throw new ConstructionException($"The timing model has no decoder for {cpu.Architecture}"),
        };

        public abstract Instruction Decode(uint address, Func<uint, uint> halfwordAt);

        // The encoding, less the fields that change when code or data moves.
        public abstract uint Shape(Instruction it);

        public abstract StackMove MoveOfStack(Instruction it);

        // Whether it jumps and leaves the address of the next instruction to return to.
        public abstract bool Calls(Instruction it);

        // The values that a division or multiplication is about to work on.
        public abstract (uint Left, uint Right) Operands(Instruction it, CpuHooks cpu);

        // Whether Renode, on reporting this cause, goes on to a handler.
        public abstract bool EntersHandler(ulong cause);

        // How many of the instructions after this one run only if a condition holds.
        public virtual int Governs(Instruction it) => 0;

        // Whether the governed instruction that the core is about to run will do nothing.
        public virtual bool Skips(CpuHooks cpu) => false;

        // Whether it can be what decided a governed instruction's condition.
        public virtual bool SetsFlags(Instruction it) => false;

        // The translation library's numbers for these.
        public abstract int PcRegister { get; }

        public abstract int SpRegister { get; }
    }
}
