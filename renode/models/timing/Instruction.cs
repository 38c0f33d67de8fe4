// What the timing rules need to know about one Thumb instruction.
namespace Antmicro.Renode.Peripherals.Cipherbench
{
    public enum InstructionKind
    {
        Unknown,
        Alu,
        Nop,
        IfThen,
        Load,
        Store,
        LoadMultiple,
        StoreMultiple,
        Branch,
        BranchRegister,
        CompareBranch,
        TableBranch,
        MultiplyAccumulate,
        LongMultiply,
        Divide,
        SpecialRegister,
        InterruptMask,
        MemoryBarrier,
        InstructionBarrier,
        Sleep,
        Trap,
        Float,
        FloatDivide,
    }

    // Each set includes the ones before it. Cortex-M4 and M33 are taken to have their optional FPU and DSP instructions.
    public enum InstructionSet
    {
        Armv6M,
        Armv7M,
        Armv7EM,
        Armv8MMain,
        // Apart from the others: no core sees both kinds.
        Rv32,
    }

    public class Instruction
    {
        public const uint Sp = 1u << 13;
        public const uint Lr = 1u << 14;
        public const uint Pc = 1u << 15;

        public uint Address;
        public uint SizeBytes;
        // The first halfword of a 32-bit instruction is the upper one.
        public uint Encoding;
        public InstructionKind Kind;
        public InstructionSet Set;

        // Core registers, one bit each. A base register that is written back is in Writeback only.
        public uint Writes;
        public uint Writeback;
        public uint AddressRegisters;
        // Sources that the first execute stage needs: not an accumulator, nor the data of a store.
        public uint Reads;
        public bool ResultIsLate;
        public bool SetsFlags;
        public bool ReadsFlags;
        // Its flags come from the second stage, and nothing issues until they have.
        public bool FlagsHold;
        public bool IsFloat;
        // Single-precision registers, one bit each.
        public uint FloatReads;
        public uint FloatWrites;

        // Bus transfers, and the size of each.
        public int Transfers;
        public uint TransferBytes;
        public bool RegisterOffset;

        public bool Conditional;
        public uint Target;
        // Instructions that an IT covers, or the cycles of a floating-point instruction.
        public int Count;

        public Instruction MovedBy(uint distance)
        {
            var copy = (Instruction)MemberwiseClone();
            (copy.Address, copy.Target) = (Address + distance, Target + distance);
            return copy;
        }

        public bool Jumps => (Writes & Pc) != 0;

        public bool Stores => Kind == InstructionKind.Store || Kind == InstructionKind.StoreMultiple;
    }
}
