// The C extension for RV32, without its floating-point instructions.
namespace Antmicro.Renode.Peripherals.Cipherbench
{
    internal static class Compressed
    {
        // Returns the 32-bit instruction that this one is short for, or 0, which is none.
        public static uint Expand(uint code)
        {
            var (rd, rs2) = (code.Bits(11, 7), code.Bits(6, 2));
            var (high, low) = (8 + code.Bits(9, 7), 8 + code.Bits(4, 2));
            var small = (code.Bits(12, 12) << 5 | rs2).Signed(6);
            var wordOffset = code.Bits(5, 5) << 6 | code.Bits(12, 10) << 3 | code.Bits(6, 6) << 2;
            return (code.Bits(1, 0), code.Bits(15, 13)) switch
            {
                (0, 0) when code.Bits(12, 5) != 0 => Immediate(Opcode.Immediate, 0, low, Sp,
                    code.Bits(10, 7) << 6 | code.Bits(12, 11) << 4 | code.Bits(5, 5) << 3 | code.Bits(6, 6) << 2),
                (0, 2) => Immediate(Opcode.Load, 2, low, high, wordOffset),
                (0, 6) => StoreWord(high, low, wordOffset),
                (1, 0) => Immediate(Opcode.Immediate, 0, rd, rd, small),
                (1, 1) => Jump(code, 1),
                (1, 2) => Immediate(Opcode.Immediate, 0, rd, 0, small),
                (1, 3) when small == 0 => 0,
                (1, 3) when rd == Sp => Immediate(Opcode.Immediate, 0, Sp, Sp, (code.Bits(12, 12) << 9 | code.Bits(4, 3) << 7
                    | code.Bits(5, 5) << 6 | code.Bits(2, 2) << 5 | code.Bits(6, 6) << 4).Signed(10)),
                (1, 3) => small << 12 | rd << 7 | Opcode.Lui,
                (1, 4) when code.Bits(11, 10) == 2 => Immediate(Opcode.Immediate, 7, high, high, small),
                (0, 4) => Zcb.Expand(code),
                (1, 4) when code.Bit(12) => Zcb.Expand(code),
                (1, 4) when !code.Bit(11) => Immediate(Opcode.Immediate, 5, high, high, code & 0x400 | rs2),
                (1, 4) => code.Bits(6, 5) switch
                {
                    0 => Register(0, high, high, low) | 0x20u << 25,
                    1 => Register(4, high, high, low),
                    2 => Register(6, high, high, low),
                    _ => Register(7, high, high, low),
                },
                (1, 5) => Jump(code, 0),
                (1, 6) or (1, 7) => Branch(code, high),
                (2, 0) when !code.Bit(12) => Immediate(Opcode.Immediate, 1, rd, rd, rs2),
                (2, 2) when rd != 0 => Immediate(Opcode.Load, 2, rd, Sp, code.Bits(3, 2) << 6 | code.Bits(12, 12) << 5 | code.Bits(6, 4) << 2),
                (2, 4) when rs2 != 0 => Register(0, rd, code.Bit(12) ? rd : 0, rs2),
                (2, 4) when rd != 0 => Immediate(Opcode.Jalr, 0, code.Bits(12, 12), rd, 0),
                (2, 4) when code.Bit(12) => Immediate(Opcode.System, 0, 0, 0, 1),
                (2, 6) => StoreWord(Sp, rs2, code.Bits(8, 7) << 6 | code.Bits(12, 9) << 2),
                _ => 0,
            };
        }

        public static uint Immediate(uint opcode, uint funct3, uint rd, uint rs1, uint value) =>
            value << 20 | rs1 << 15 | funct3 << 12 | rd << 7 | opcode;

        private static uint Register(uint funct3, uint rd, uint rs1, uint rs2) => Immediate(Opcode.Register, funct3, rd, rs1, rs2);

        private static uint StoreWord(uint rs1, uint rs2, uint offset) =>
            offset >> 5 << 25 | Immediate(Opcode.Store, 2, offset & 31, rs1, rs2);

        private static uint Jump(uint code, uint rd)
        {
            var offset = (code.Bits(12, 12) << 11 | code.Bits(8, 8) << 10 | code.Bits(10, 9) << 8 | code.Bits(6, 6) << 7
                | code.Bits(7, 7) << 6 | code.Bits(2, 2) << 5 | code.Bits(11, 11) << 4 | code.Bits(5, 3) << 1).Signed(12);
            return offset & 0x800FF000 | offset.Bits(10, 1) << 21 | offset.Bits(11, 11) << 20 | rd << 7 | Opcode.Jal;
        }

        private static uint Branch(uint code, uint rs1)
        {
            var offset = (code.Bits(12, 12) << 8 | code.Bits(6, 5) << 6 | code.Bits(2, 2) << 5 | code.Bits(11, 10) << 3 | code.Bits(4, 3) << 1).Signed(9);
            return offset & 0x80000000 | offset.Bits(10, 5) << 25
                | Immediate(Opcode.Branch, code.Bits(13, 13), offset & 30 | offset.Bits(11, 11), rs1, 0);
        }

        private const uint Sp = RiscV.Sp;
    }
}
