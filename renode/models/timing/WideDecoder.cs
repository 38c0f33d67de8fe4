// 32-bit Thumb encodings, after the Armv7-M Architecture Reference Manual, A5.3 and A6.
// Armv8-M's additions follow Arm DDI 0553. Whatever is not recognised stays Unknown, as do the
// instructions that change security state or use a vendor's coprocessor.
namespace Antmicro.Renode.Peripherals.Cipherbench
{
    using static InstructionKind;

    internal static class WideDecoder
    {
        public static void Decode(Instruction it)
        {
            var code = it.Encoding;
            it.Set = InstructionSet.Armv7M;
            switch(code >> 25)
            {
            case 0x74:
                Transfers(it);
                break;
            case 0x75:
                DataProcessing(it, dsp: code.Bits(24, 21) == 6);
                break;
            case 0x7F:
                RoundOrSelect(it);
                break;
            case 0x76:
            case 0x77:
                FloatingPoint(it);
                break;
            case 0x78:
            case 0x79:
            case 0x7A:
            case 0x7B:
                if(code.Bit(15))
                {
                    Control(it);
                }
                else
                {
                    // SSAT16 and USAT16 take the place of a saturation after ASR #0.
                    DataProcessing(it, dsp: (code & 0x037070C0) == 0x03200000);
                }
                break;
            case 0x7C:
                LoadOrStore(it);
                break;
            case 0x7D:
                if(code.Bit(24))
                {
                    Multiplication(it);
                }
                else if(code.Bits(15, 12) == 15)
                {
                    DataProcessing(it, IsDspRegisterOperation(code));
                }
                break;
            }
        }

        private static void DataProcessing(Instruction it, bool dsp)
        {
            // A destination of 15 marks a comparison.
            it.Is(Alu, it.Encoding.Register(8) & ~Instruction.Pc);
            it.Set = dsp ? InstructionSet.Armv7EM : InstructionSet.Armv7M;
        }

        private static bool IsDspRegisterOperation(uint code)
        {
            var operation = code.Bits(23, 20);
            if(operation < 8)
            {
                // The extensions that add, and those of two bytes at once.
                return code.Bit(7) && (code.Bits(19, 16) != 15 || operation >> 1 == 1);
            }
            // All but the reversals and CLZ.
            return !code.Bit(7) || (operation & 1) == 0;
        }

        private static void Transfers(Instruction it)
        {
            var code = it.Encoding;
            var loads = code.Bit(20);
            var baseRegister = code.Register(16);
            if(!code.Bit(22))
            {
                if(code.Bit(24) != code.Bit(23))
                {
                    it.Multiple(loads, code & 0xFFFF, baseRegister, code.Bit(21));
                }
            }
            else if(code == SecureGateway)
            {
                return;
            }
            else if((code & 0xFFF0F03F) == 0xE840F000)
            {
                it.Is(SpecialRegister, code.Register(8)); // TT
                it.Set = InstructionSet.Armv8MMain;
            }
            else if(code.Bit(24) || code.Bit(21))
            {
                it.Multiple(loads, code.Register(12) | code.Register(8), baseRegister, code.Bit(21));
                it.Transfers = 2;
            }
            else if(!code.Bit(23) || code.Bits(7, 5) == 2)
            {
                // Exclusives. A store writes its status to a register.
                it.Single(loads, code.Register(12), baseRegister, !code.Bit(23) ? 4u : code.Bit(4) ? 2u : 1u);
                it.Writes = loads ? it.Writes : code.Register(code.Bit(23) ? 0 : 8);
                it.Kind = code.Register(12) == Instruction.Pc ? Unknown : it.Kind;
            }
            else if(code.Bit(7) && code.Bits(5, 4) != 3)
            {
                // Load-acquire and store-release. An exclusive store writes its status to a register.
                it.Single(loads, code.Register(12), baseRegister, 1u << (int)code.Bits(5, 4));
                it.Writes |= !loads && code.Bit(6) ? code.Register(0) : 0;
                it.Set = InstructionSet.Armv8MMain;
            }
            else if(loads && code.Bits(7, 5) == 0)
            {
                it.Single(true, Instruction.Pc, baseRegister | code.Register(0), code.Bit(4) ? 2u : 1u);
                it.Kind = TableBranch;
            }
        }

        private static void LoadOrStore(Instruction it)
        {
            var code = it.Encoding;
            var loads = code.Bit(20);
            var bytes = 1u << (int)code.Bits(22, 21);
            var baseRegister = code.Register(16);
            if(bytes == 8 || (code.Bit(24) && (!loads || bytes == 4)))
            {
                return;
            }
            if(loads && bytes < 4 && code.Register(12) == Instruction.Pc)
            {
                it.Is(Nop); // PLD and PLI
                return;
            }
            it.Single(loads, code.Register(12), baseRegister, bytes);
            if(code.Bit(23) || baseRegister == Instruction.Pc)
            {
                return;
            }
            it.RegisterOffset = !code.Bit(11);
            it.AddressRegisters |= it.RegisterOffset ? code.Register(0) : 0;
            it.Writeback = code.Bit(11) && code.Bit(8) ? baseRegister : 0;
        }

        private static void Control(Instruction it)
        {
            var code = it.Encoding;
            var sign = code.Bits(26, 26);
            var j1 = code.Bits(13, 13);
            var j2 = code.Bits(11, 11);
            var low = code.Bits(10, 0) << 1;
            if(code.Bit(12))
            {
                var top = sign << 2 | (j1 ^ sign ^ 1) << 1 | j2 ^ sign ^ 1;
                it.BranchBy((top << 22 | code.Bits(25, 16) << 12 | low).Signed(25), conditional: false);
                if(code.Bit(14))
                {
                    it.Writes |= Instruction.Lr;
                    it.Set = InstructionSet.Armv6M;
                }
            }
            else if(code.Bit(14))
            {
                return;
            }
            else if(code.Bits(25, 23) != 7)
            {
                var top = sign << 2 | j2 << 1 | j1;
                it.BranchBy((top << 18 | code.Bits(21, 16) << 12 | low).Signed(21), conditional: true);
            }
            else if(code.Bits(26, 21) == 0x1C || code.Bits(26, 21) == 0x1F)
            {
                it.Is(SpecialRegister, code.Bit(21) ? code.Register(8) : 0);
                it.Set = InstructionSet.Armv6M;
            }
            else if(code.Bits(26, 20) == 0x3A)
            {
                it.Hint(code.Bits(7, 0));
            }
            else if(code.Bits(26, 20) == 0x3B)
            {
                var operation = code.Bits(7, 4);
                it.Is(operation switch { 2 => Alu, 4 or 5 => MemoryBarrier, 6 => InstructionBarrier, _ => Unknown });
                it.Set = operation == 2 ? InstructionSet.Armv7M : InstructionSet.Armv6M;
            }
        }

        private static void Multiplication(Instruction it)
        {
            var code = it.Encoding;
            var operation = code.Bits(23, 20) << 4 | code.Bits(7, 4);
            var pair = code.Register(12) | code.Register(8);
            switch(operation)
            {
            case 0x00:
            case 0x01:
                it.Is(code.Register(12) == Instruction.Pc ? Alu : MultiplyAccumulate, code.Register(8));
                break;
            case 0x9F:
            case 0xBF:
                it.Is(Divide, code.Register(8));
                break;
            case 0x80:
            case 0xA0:
            case 0xC0:
            case 0xE0:
                it.Is(LongMultiply, pair);
                break;
            case < 0x80:
                DataProcessing(it, dsp: true);
                break;
            case (>= 0xC8 and <= 0xCD) or 0xDC or 0xDD or 0xE6:
                it.Is(Alu, pair);
                it.Set = InstructionSet.Armv7EM;
                break;
            }
        }

        // Compare GCC's description of this FPU, cortex-m4-fpu.md.
        private static void FloatingPoint(Instruction it)
        {
            var code = it.Encoding;
            if(code.Bits(11, 9) != 5 || code.Bits(25, 24) == 3)
            {
                return;
            }
            (it.Set, it.IsFloat) = (InstructionSet.Armv7EM, true);
            var toCore = code.Bit(20);
            var (d, n, m) = (FloatRegister(code, 12, 22), FloatRegister(code, 16, 7), FloatRegister(code, 0, 5));
            if(code.Bits(25, 21) == 2)
            {
                it.Is(Float, toCore ? code.Register(12) | code.Register(16) : 0);
                it.Count = 2;
                it.FloatReads = toCore ? m | m << 1 : 0;
            }
            else if(!code.Bit(25))
            {
                var one = code.Bit(24) && !code.Bit(21);
                it.Multiple(toCore, 0, code.Register(16), code.Bit(21));
                it.Transfers = !one ? (int)code.Bits(7, 0) : code.Bit(8) ? 2 : 1;
                it.Kind = !one || code.Bit(8) ? it.Kind : toCore ? Load : Store;
                it.FloatReads = toCore ? 0 : d;
            }
            else if(code.Bit(4))
            {
                it.Is(Float, toCore ? code.Register(12) & ~Instruction.Pc : 0);
                it.Count = 1;
                it.FloatReads = toCore ? n : 0;
            }
            else if(!code.Bit(8))
            {
                FloatArithmetic(it, d, n, m);
            }
        }

        private static void FloatArithmetic(Instruction it, uint d, uint n, uint m)
        {
            var code = it.Encoding;
            var operation = code.Bits(23, 23) << 2 | code.Bits(21, 20);
            var unary = code.Bit(6) ? code.Bits(19, 16) << 1 | code.Bits(7, 7) : 0;
            var accumulates = operation is 0 or 1 or 5 or 6;
            var divides = operation == 4 || (operation == 7 && unary == 3);
            // Moves, VABS, VNEG and comparisons leave no late result.
            var immediate = operation == 7 && (unary < 3 || unary is >= 8 and <= 11);
            it.Is(divides ? FloatDivide : Float);
            it.Count = divides ? 14 : accumulates ? 3 : 1;
            it.FloatReads = m | (operation == 7 ? 0 : n) | (accumulates ? d : 0);
            it.FloatWrites = immediate ? 0 : d;
            // VRINTR, VRINTZ and VRINTX
            it.Set = operation == 7 && unary is >= 12 and <= 14 ? InstructionSet.Armv8MMain : it.Set;
        }

        // FPv5's VSEL, VMAXNM and VMINNM, and its VRINT and VCVT with a stated rounding.
        private static void RoundOrSelect(Instruction it)
        {
            var code = it.Encoding;
            if((code & 0x01000F10) != 0xA00)
            {
                return;
            }
            it.Is(Float);
            (it.Set, it.IsFloat, it.Count) = (InstructionSet.Armv8MMain, true, 1);
            var isUnary = code.Bit(23) && code.Bits(21, 20) == 3;
            it.FloatReads = FloatRegister(code, 0, 5) | (isUnary ? 0 : FloatRegister(code, 16, 7));
            it.FloatWrites = FloatRegister(code, 12, 22);
        }

        private static uint FloatRegister(uint code, int field, int lastBit) =>
            1u << (int)(code.Bits(field + 3, field) << 1 | code.Bits(lastBit, lastBit));

        private const uint SecureGateway = 0xE97FE97F;
    }
}
