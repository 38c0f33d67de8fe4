// Renode's 32-bit RISC-V core with Hazard3's instructions. Renode has no Zbkb, so the five
// instructions that it adds to Zbb are carried out here.
namespace Antmicro.Renode.Peripherals.Cipherbench
{
    using System;
    using System.Linq;
    using Antmicro.Renode.Core;
    using Antmicro.Renode.Peripherals.CPU;

    public class Hazard3 : RiscV32
    {
        public Hazard3(IMachine machine) : base(machine, "rv32imac_zicsr_zifencei_zba_zbb_zbs")
        {
            RegisterCSR(ArchitectureId, () => 0x1B, _ => { });
            // With x0 as its second operand PACK is ZEXT.H, which Renode runs far faster itself.
            foreach(var second in new[] { "1xxxx", "01xxx", "001xx", "0001x", "00001" })
            {
                Add($"0000100{second}xxxxx100xxxxx0110011", (low, high) => low & 0xFFFF | high << 16);
            }
            Add("0000100xxxxxxxxxx111xxxxx0110011", (low, high) => low & 0xFF | (high & 0xFF) << 8); // PACKH
            Add("011010000111xxxxx101xxxxx0010011", (value, _) => Permute(value, bit => bit ^ 7)); // BREV8
            Add("000010001111xxxxx001xxxxx0010011", (value, _) => Permute(value, bit => bit / 2 + bit % 2 * 16)); // ZIP
            Add("000010001111xxxxx101xxxxx0010011", (value, _) => Permute(value, bit => bit % 16 * 2 + bit / 16)); // UNZIP
        }

        private void Add(string pattern, Func<uint, uint, uint> operation) => InstallCustomInstruction(pattern, opcode =>
        {
            var code = (uint)opcode;
            var result = operation((uint)GetRegister((int)code.Bits(19, 15)).RawValue, (uint)GetRegister((int)code.Bits(24, 20)).RawValue);
            if(code.Bits(11, 7) != 0)
            {
                SetRegister((int)code.Bits(11, 7), result);
            }
        });

        private static uint Permute(uint value, Func<int, int> sourceOf) =>
            Enumerable.Range(0, 32).Aggregate(0u, (result, bit) => result | (value >> sourceOf(bit) & 1) << bit);

        private const ushort ArchitectureId = 0xF12;
    }
}
