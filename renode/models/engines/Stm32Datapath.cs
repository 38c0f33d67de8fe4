// What ST's CRYP and AES engines both do to one block.
using System;
using System.Buffers.Binary;
using System.Security.Cryptography;

using Antmicro.Renode.Utilities;

namespace Antmicro.Renode.Peripherals.Cipherbench
{
    // In the order of both engines' mode fields.
    internal enum Chaining
    {
        Ecb,
        Cbc,
        Ctr,
    }

    internal sealed class Stm32Datapath
    {
        // DATATYPE reverses the order of a word's half-words, bytes or bits.
        public static uint Swap(uint dataType, uint word) => dataType switch
        {
            0 => word,
            1 => word << 16 | word >> 16,
            2 => BinaryPrimitives.ReverseEndianness(word),
            _ => BitHelper.ReverseBits(word),
        };

        // `key` is a copy, which has been prepared for decryption so many times. `iv` is advanced.
        public byte[] Transform(Chaining mode, bool decrypting, byte[] key, int preparations, byte[] iv, byte[] data)
        {
            decrypting &= mode != Chaining.Ctr;
            // Silicon replaces the key with its last round key when it prepares one, so a missed or
            // needless preparation gives wrong output. So it does here, though not the same bytes.
            key[0] ^= (byte)(preparations - (decrypting ? 1 : 0));
            aes.Key = key;
            if(mode == Chaining.Ecb)
            {
                return decrypting ? aes.DecryptEcb(data, PaddingMode.None) : aes.EncryptEcb(data, PaddingMode.None);
            }
            if(mode == Chaining.Cbc)
            {
                var result = decrypting ? aes.DecryptCbc(data, iv, PaddingMode.None) : aes.EncryptCbc(data, iv, PaddingMode.None);
                (decrypting ? data : result).CopyTo(iv, 0);
                return result;
            }
            var stream = aes.EncryptEcb(iv, PaddingMode.None);
            for(var i = 0; i < stream.Length; i++)
            {
                stream[i] ^= data[i];
            }
            // Only the low 32 bits count.
            var counter = iv.AsSpan(iv.Length - 4);
            BinaryPrimitives.WriteUInt32BigEndian(counter, BinaryPrimitives.ReadUInt32BigEndian(counter) + 1);
            return stream;
        }

        private readonly Aes aes = Aes.Create();
    }
}
