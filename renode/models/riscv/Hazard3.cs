// Renode's 32-bit RISC-V core with Hazard3's instructions. Renode has no Zbkb, Zcb or Zcmp, so they
// are carried out here, which is far slower than the rest but takes nothing from the modelled time.
namespace Antmicro.Renode.Peripherals.Cipherbench
{
    using System;
    using System.Linq;
    using Antmicro.Renode.Core;
    using Antmicro.Renode.Logging.Profiling;
    using Antmicro.Renode.Peripherals.CPU;
    using Antmicro.Renode.Peripherals.Memory;

    public class Hazard3 : RiscV32
    {
        public Hazard3(IMachine machine) : base(machine, "rv32imac_zicsr_zifencei_zba_zbb_zbs")
        {
            RegisterCSR(ArchitectureId, () => 0x1B, _ => { });
            // With x0 as its second operand PACK is ZEXT.H, which Renode runs itself.
            foreach(var second in new[] { "1xxxx", "01xxx", "001xx", "0001x", "00001" })
            {
                Add($"0000100{second}xxxxx100xxxxx0110011", Compute);
            }
            Add("0000100xxxxxxxxxx111xxxxx0110011", Compute); // PACKH
            Add("011010000111xxxxx101xxxxx0010011", Compute); // BREV8
            Add("000010001111xxxxxx01xxxxx0010011", Compute); // ZIP and UNZIP
            foreach(var pattern in new[] { "10000xxxxxxxxx00", "100010xxxxxxxx00", "100011xxx0xxxx00" })
            {
                Add(pattern, code => Transfer(Zcb.Expand(code)));
            }
            foreach(var ending in new[] { "10xxx", "110xx", "11101" })
            {
                Add($"100111xxx{ending}01", code => Compute(Zcb.Expand(code)));
            }
            Add("10111xx01xxxxx10", code => PushOrPop(new Zcmp(code)));
            Add("10111xx001xxxx10", code => PushOrPop(new Zcmp(code)));
            Add("101011xxxx1xxx10", code => Move(new Zcmp(code)));
        }

        public void LetMisalignedPass() => AllowUnalignedAccesses = letsMisalignedPass = true;

        // The accesses of these instructions, which Renode's own hook does not see.
        internal Action<DataAccess> Accessed;

        private void Add(string pattern, Action<uint> carryOut) => InstallCustomInstruction(pattern, code => carryOut((uint)code));

        private void Compute(uint code)
        {
            var (left, right) = (Get(code.Bits(19, 15)), Get(code.Bits(24, 20)));
            var isImmediate = code.Bits(6, 0) == Opcode.Immediate;
            Set(code.Bits(11, 7), (isImmediate, code.Bits(14, 12), code.Bits(31, 20)) switch
            {
                (false, 0, _) => left * right,
                (false, 4, _) => left & 0xFFFF | right << 16,
                (false, _, _) => left & 0xFF | (right & 0xFF) << 8,
                (_, 7, _) => left & 0xFF,
                (_, 4, _) => ~left,
                (_, 1, 0x604) => left.Signed(8),
                (_, 1, 0x605) => left.Signed(16),
                (_, 1, _) => Permute(left, bit => bit / 2 + bit % 2 * 16),
                (_, _, 0x687) => Permute(left, bit => bit ^ 7),
                _ => Permute(left, bit => bit % 16 * 2 + bit / 16),
            });
        }

        private void Transfer(uint code)
        {
            var (stores, sizeBytes) = (code.Bits(6, 0) == Opcode.Store, 1u << (int)code.Bits(13, 12));
            var address = Get(code.Bits(19, 15)) + (stores ? code.Bits(11, 7) : code.Bits(31, 20));
            if(address % sizeBytes != 0 && !letsMisalignedPass)
            {
                RaiseException(stores ? MisalignedStore : MisalignedLoad);
            }
            else if(stores)
            {
                Store(address, sizeBytes, Get(code.Bits(24, 20)));
            }
            else
            {
                var value = Load(address, sizeBytes);
                Set(code.Bits(11, 7), code.Bit(14) ? value : value.Signed(16));
            }
        }

        private void PushOrPop(Zcmp it)
        {
            var (registers, stack) = (it.Registers, Get(RiscV.Sp));
            var address = (it.Pushes ? stack : stack + it.FrameBytes) - 4 * (uint)registers.Length;
            foreach(uint register in registers)
            {
                if(it.Pushes)
                {
                    Store(address, 4, Get(register));
                }
                else
                {
                    Set(register, Load(address, 4));
                }
                address += 4;
            }
            Set(RiscV.Sp, it.Pushes ? stack - it.FrameBytes : stack + it.FrameBytes);
            if(it.ClearsResult)
            {
                Set(10, 0);
            }
            if(it.Returns)
            {
                PC = Get(1) & ~1u;
            }
        }

        private void Move(Zcmp it)
        {
            foreach(var (from, to) in new[] { it.Move(0), it.Move(1) })
            {
                Set((uint)to, Get((uint)from));
            }
        }

        private uint Load(uint address, uint sizeBytes)
        {
            var value = sizeBytes == 1 ? Bus.ReadByte(address, this) : sizeBytes == 2 ? Bus.ReadWord(address, this) : Bus.ReadDoubleWord(address, this);
            Report(IsMemory(address) ? MemoryOperation.MemoryRead : MemoryOperation.MemoryIORead, address);
            return value;
        }

        private void Store(uint address, uint sizeBytes, uint value)
        {
            Report(IsMemory(address) ? MemoryOperation.MemoryWrite : MemoryOperation.MemoryIOWrite, address);
            switch(sizeBytes)
            {
            case 1:
                Bus.WriteByte(address, (byte)value, this);
                break;
            case 2:
                Bus.WriteWord(address, (ushort)value, this);
                break;
            default:
                Bus.WriteDoubleWord(address, value, this);
                break;
            }
        }

        private void Report(MemoryOperation operation, uint address) =>
            Accessed?.Invoke(new DataAccess { Pc = (uint)PC.RawValue, Address = address, Operation = (uint)operation });

        private bool IsMemory(uint address) => Bus.WhatPeripheralIsAt(address, this) is MappedMemory;

        private uint Get(uint register) => (uint)GetRegister((int)register).RawValue;

        private void Set(uint register, uint value)
        {
            if(register != 0)
            {
                SetRegister((int)register, value);
            }
        }

        private static uint Permute(uint value, Func<int, int> sourceOf) =>
            Enumerable.Range(0, 32).Aggregate(0u, (result, bit) => result | (value >> sourceOf(bit) & 1) << bit);

        private bool letsMisalignedPass;

        private const ushort ArchitectureId = 0xF12;
        private const uint MisalignedLoad = 4, MisalignedStore = 6;
    }
}
