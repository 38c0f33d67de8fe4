// RV32IMAC with Zicsr, Zifencei, Zba, Zbb, Zbs, Zbkb, Zcb and Zcmp. Encodings are those of the
// RISC-V Instruction Set Manual, volume I.
namespace Antmicro.Renode.Peripherals.Cipherbench
{
    using System;
    using static InstructionKind;

    // Of the register masks of an Instruction, only the Pc bit of Writes is used.
    public sealed class RiscVInstruction : Instruction
    {
        // The 32-bit form, which a compressed instruction is short for.
        public uint Expanded;
        // Register numbers. Each is 0 where the instruction has no such operand.
        public int Destination;
        public int Source1;
        public int Source2;
        // LR, SC or an AMO.
        public bool Exclusive;
        // The cycles before its last, if it is a sequence of simpler ones.
        public int EarlierSteps;
    }

    internal sealed class RiscV : Architecture
    {
        public override Instruction Decode(uint address, Func<uint, uint> halfwordAt)
        {
            var it = new RiscVInstruction { Address = address, SizeBytes = 2, Encoding = halfwordAt(address), Set = InstructionSet.Rv32 };
            if(it.Encoding.Bits(1, 0) == 3)
            {
                it.SizeBytes = 4;
                it.Encoding |= halfwordAt(address + 2) << 16;
            }
            it.Expanded = it.SizeBytes == 4 ? it.Encoding : Compressed.Expand(it.Encoding);
            Classify(it, it.Expanded);
            if(it.SizeBytes == 2 && it.Kind == Unknown)
            {
                ClassifySequence(it, new Zcmp(it.Encoding));
            }
            return it;
        }

        // The linker picks the size of a jump by its distance, and may put the low bits of an
        // address into any 32-bit ADDI, load or store.
        public override uint Shape(Instruction it)
        {
            var code = ((RiscVInstruction)it).Expanded;
            var mayHoldAddress = it.SizeBytes == 4 && code.Bits(19, 15) != Sp;
            return code.Bits(6, 0) switch
            {
                Opcode.Lui or Opcode.Auipc or Opcode.Jal => code & 0xFFF,
                Opcode.Jalr => code & 0xFFFFF,
                Opcode.Branch => code & 0x01FFF07F,
                Opcode.Store when mayHoldAddress => code & 0x01FFF07F,
                Opcode.Load when mayHoldAddress => code & 0xFFFFF,
                Opcode.Immediate when mayHoldAddress && code.Bits(14, 12) == 0 && code.Bits(19, 15) != 0 => code & 0xFFFFF,
                _ => code == 0 ? it.Encoding : code,
            };
        }

        public override StackMove MoveOfStack(Instruction it)
        {
            var decoded = (RiscVInstruction)it;
            if(decoded.Destination != Sp)
            {
                return StackMove.None;
            }
            if(decoded.Expanded == 0)
            {
                return it.Stores ? StackMove.Down : StackMove.Up;
            }
            var addsConstant = (decoded.Expanded & 0xFF07F) == (Sp << 15 | Opcode.Immediate);
            return !addsConstant ? StackMove.Either : decoded.Expanded.Bit(31) ? StackMove.Down : StackMove.Up;
        }

        public override bool Calls(Instruction it) => it.Jumps && it.Transfers == 0 && ((RiscVInstruction)it).Destination != 0;

        public override (uint Left, uint Right) Operands(Instruction it, CpuHooks cpu) =>
            (cpu.Register(((RiscVInstruction)it).Source1), cpu.Register(((RiscVInstruction)it).Source2));

        public override bool EntersHandler(ulong cause) => true;

        public override int PcRegister => 32;

        public override int SpRegister => Sp;

        public const int Sp = 2;

        private static void Classify(RiscVInstruction it, uint code)
        {
            var (rd, rs1, rs2) = ((int)code.Bits(11, 7), (int)code.Bits(19, 15), (int)code.Bits(24, 20));
            var (funct3, funct7) = (code.Bits(14, 12), code.Bits(31, 25));
            (it.Kind, it.Destination, it.Source1, it.Source2) = code.Bits(6, 0) switch
            {
                Opcode.Lui or Opcode.Auipc => (Alu, rd, 0, 0),
                Opcode.Immediate when IsImmediateOperation(code) => (Alu, rd, rs1, 0),
                Opcode.Register when funct7 == 1 && funct3 >= 4 => (Divide, rd, rs1, rs2),
                Opcode.Register when RegisterOperations(funct7).Bit((int)funct3) => (Alu, rd, rs1, rs2),
                Opcode.Load when funct3 is not (3 or 6 or 7) => (Load, rd, rs1, 0),
                Opcode.Store when funct3 < 3 => (Store, 0, rs1, rs2),
                Opcode.Atomic when funct3 == 2 => (AtomicKind(funct7 >> 2), rd, rs1, rs2),
                Opcode.Branch when funct3 is not (2 or 3) => (Branch, 0, rs1, rs2),
                Opcode.Jal => (Branch, rd, 0, 0),
                Opcode.Jalr when funct3 == 0 => (BranchRegister, rd, rs1, 0),
                Opcode.Fence when funct3 < 2 => (funct3 == 0 ? MemoryBarrier : InstructionBarrier, 0, 0, 0),
                Opcode.System when funct3 is not (0 or 4) => (SpecialRegister, rd, funct3 < 4 ? rs1 : 0, 0),
                Opcode.System when code is Ecall or Ebreak or Mret => (Trap, 0, 0, 0),
                Opcode.System when code == Wfi => (Sleep, 0, 0, 0),
                _ => (Unknown, 0, 0, 0),
            };
            if(it.Kind is Load or Store or LoadMultiple)
            {
                (it.Transfers, it.TransferBytes) = (it.Kind == LoadMultiple ? 2 : 1, 1u << (int)(funct3 & 3));
                it.Exclusive = code.Bits(6, 0) == Opcode.Atomic;
                it.EarlierSteps = it.Kind == LoadMultiple ? 3 : 0;
            }
            it.Writes = it.Kind is Branch or BranchRegister || code == Mret ? Instruction.Pc : 0;
            if(it.Kind == Branch)
            {
                it.Conditional = code.Bits(6, 0) == Opcode.Branch;
                it.Target = it.Address + (it.Conditional
                    ? (code.Bits(31, 31) << 12 | code.Bits(7, 7) << 11 | code.Bits(30, 25) << 5 | code.Bits(11, 8) << 1).Signed(13)
                    : (code.Bits(31, 31) << 20 | code.Bits(19, 12) << 12 | code.Bits(20, 20) << 11 | code.Bits(30, 21) << 1).Signed(21));
            }
        }

        private static void ClassifySequence(RiscVInstruction it, Zcmp sequence)
        {
            if(sequence.IsMove)
            {
                (it.Kind, it.Source1, it.EarlierSteps) = (Alu, sequence.Move(0).From, 1);
            }
            else if(sequence.IsPushOrPop)
            {
                it.Is(sequence.Pushes ? StoreMultiple : LoadMultiple, sequence.Returns ? Instruction.Pc : 0);
                (it.Destination, it.Source1, it.Transfers, it.TransferBytes) = (Sp, Sp, sequence.Registers.Length, 4);
                // A return waits if the step before it loads its address. The stack pointer moves after it.
                it.EarlierSteps = it.Transfers + (sequence.ClearsResult || (sequence.Returns && it.Transfers == 1) ? 1 : 0);
            }
        }

        // An AMO, which reads and then writes, counts as a load of several transfers.
        private static InstructionKind AtomicKind(uint funct5) => funct5 switch
        {
            2 => Load,
            3 => Store,
            _ => funct5 == 1 || funct5 % 4 == 0 ? LoadMultiple : Unknown,
        };

        // One bit for each funct3 that is an instruction.
        private static uint RegisterOperations(uint funct7) => funct7 switch
        {
            0x00 or 0x01 => 0xFF, // the base set, and M
            0x04 => 0x90, // PACK, PACKH
            0x05 => 0xF0, // MIN, MINU, MAX, MAXU
            0x10 => 0x54, // SH1ADD, SH2ADD, SH3ADD
            0x14 or 0x34 => 0x02, // BSET, BINV
            0x20 => 0xF1, // SUB, XNOR, SRA, ORN, ANDN
            0x24 or 0x30 => 0x22, // BCLR, BEXT, ROL, ROR
            _ => 0,
        };

        private static bool IsImmediateOperation(uint code) => code.Bits(14, 12) switch
        {
            // SLLI, BSETI, BCLRI, BINVI; then CLZ, CTZ, CPOP, SEXT.B, SEXT.H, ZIP
            1 => code.Bits(31, 25) is 0x00 or 0x14 or 0x24 or 0x34 || code.Bits(31, 20) is 0x600 or 0x601 or 0x602 or 0x604 or 0x605 or 0x08F,
            // SRLI, SRAI, BEXTI, RORI; then ORC.B, REV8, BREV8, UNZIP
            5 => code.Bits(31, 25) is 0x00 or 0x20 or 0x24 or 0x30 || code.Bits(31, 20) is 0x287 or 0x698 or 0x687 or 0x08F,
            _ => true,
        };

        private const uint Ecall = 0x00000073, Ebreak = 0x00100073, Mret = 0x30200073, Wfi = 0x10500073;
    }

    internal static class Opcode
    {
        public const uint Load = 0x03, Fence = 0x0F, Immediate = 0x13, Auipc = 0x17, Store = 0x23, Atomic = 0x2F;
        public const uint Register = 0x33, Lui = 0x37, Branch = 0x63, Jalr = 0x67, Jal = 0x6F, System = 0x73;
    }
}
