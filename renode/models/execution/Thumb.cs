// The instruction set of every Cortex-M. Encodings are those of Arm DDI 0403E, chapter A5.
namespace Antmicro.Renode.Peripherals.Cipherbench
{
    using System;

    internal sealed class Thumb : Architecture
    {
        public override Instruction Decode(uint address, Func<uint, uint> halfwordAt)
        {
            var it = new Instruction { Address = address, SizeBytes = 2, Encoding = halfwordAt(address) };
            if(it.Encoding < FirstWideHalfword)
            {
                NarrowDecoder.Decode(it);
            }
            else
            {
                it.SizeBytes = 4;
                it.Encoding = it.Encoding << 16 | halfwordAt(address + 2);
                WideDecoder.Decode(it);
            }
            Dataflow.Describe(it);
            return it;
        }

        public override uint Shape(Instruction it)
        {
            var code = it.Encoding;
            if(it.SizeBytes == 2)
            {
                var isLiteralOrAdr = code >> 11 is 0x09 or 0x14;
                return it.Kind switch
                {
                    InstructionKind.Branch => code & (it.Conditional ? 0xFF00u : 0xF800u),
                    InstructionKind.CompareBranch => code & 0xFD07,
                    _ => isLiteralOrAdr ? code & 0xFF00 : code,
                };
            }
            if(it.Kind == InstructionKind.Branch)
            {
                return code & (it.Conditional ? 0xFBC0D000 : 0xF800D000);
            }
            var fromPc = code.Bits(19, 16) == 15;
            var isMovwOrMovt = (code & 0xFB708000) == 0xF2400000;
            var isAdr = fromPc && (code & 0xFB508000) == 0xF2000000;
            if(isMovwOrMovt || isAdr)
            {
                return code & 0xFBF08F00;
            }
            return fromPc && it.Transfers > 0 ? code & (it.Kind == InstructionKind.Load ? 0xFF7FF000 : 0xFF7FFF00) : code;
        }

        public override StackMove MoveOfStack(Instruction it)
        {
            if(((it.Writes | it.Writeback) & Instruction.Sp) == 0)
            {
                return StackMove.None;
            }
            var code = it.Encoding;
            if(it.SizeBytes == 2)
            {
                return (code >> 7) switch
                {
                    0x160 or >= 0x178 and < 0x17C => StackMove.Up, // ADD SP, #n and POP
                    0x161 or >= 0x168 and < 0x16C => StackMove.Down, // SUB SP, #n and PUSH
                    _ => StackMove.Either,
                };
            }
            return (code & 0xFFFF0000) switch
            {
                0xE8BD0000 => StackMove.Up, // POP
                0xE92D0000 => StackMove.Down, // PUSH
                _ => StackMove.Either,
            };
        }

        public override bool Calls(Instruction it) => it.Jumps && it.Transfers == 0
            && (it.SizeBytes == 2 ? it.Encoding >> 7 == 0x8F : (it.Encoding & 0xF800D000) == 0xF000D000);

        public override (uint Left, uint Right) Operands(Instruction it, CpuHooks cpu) =>
            (cpu.Register((int)it.Encoding.Bits(19, 16)), cpu.Register((int)it.Encoding.Bits(3, 0)));

        // Renode also reports a fault or an SVC when it is raised, before it is taken.
        public override bool EntersHandler(ulong cause) => cause == InterruptTaken;

        public override int Governs(Instruction it) => it.Kind == InstructionKind.IfThen ? it.Count : 0;

        public override bool Skips(CpuHooks cpu)
        {
            var status = cpu.Register(StatusRegister);
            var (n, z, c, v) = (status.Bit(31), status.Bit(30), status.Bit(29), status.Bit(28));
            var inBlock = status.Bits(26, 25) != 0 || status.Bits(11, 10) != 0;
            var holds = status.Bits(15, 13) switch
            {
                0 => z,
                1 => c,
                2 => n,
                3 => v,
                4 => c && !z,
                5 => n == v,
                6 => n == v && !z,
                _ => true,
            };
            return inBlock && holds == status.Bit(12);
        }

        public override bool SetsFlags(Instruction it) => it.SetsFlags;

        public override int PcRegister => 15;

        public override int SpRegister => 13;

        private const uint FirstWideHalfword = 0xE800;
        private const int StatusRegister = 25;
        private const ulong InterruptTaken = 5;
    }
}
