// The data accesses of the running block, which the translation library reports one by one.
//
// Entering .NET from C costs more than all that the model does for an access. So the library calls
// Slot.Record as if it were C, which it is in all but name: it is compiled beforehand, touches no
// object, and cannot throw. An access to a peripheral goes on through a proper entry.
namespace Antmicro.Renode.Peripherals.Cipherbench
{
    using System;
    using System.Runtime.CompilerServices;
    using System.Runtime.InteropServices;
    using System.Threading;
    using Antmicro.Renode.Logging.Profiling;

    public struct DataAccess
    {
        // Within the instruction, but not always at its start.
        public uint Pc;
        public uint Address;
        public uint Operation;
        // 0 if not known.
        public uint SizeBytes;

        // False where Renode has no plain memory: a peripheral, or nothing at all.
        public readonly bool InMemory => Operation is (uint)MemoryOperation.MemoryRead or (uint)MemoryOperation.MemoryWrite;
    }

    internal sealed unsafe class AccessLog
    {
        public delegate void Written(ulong pc, uint operation, ulong address, uint sizeBytes, ulong value);

        public AccessLog(Written peripheralWritten)
        {
            this.peripheralWritten = peripheralWritten;
            // One entry more, at the start, holds the count.
            entries = GC.AllocateArray<DataAccess>(1 + MostAccesses, pinned: true);
            // The library passes no context, so each log has static fields of its own, in a type of its own.
            var tag = typeof(byte);
            for(var number = Interlocked.Increment(ref made); number > 1; number >>= 1)
            {
                tag = typeof(ValueTuple<,>).MakeGenericType(tag, number % 2 == 0 ? typeof(byte) : typeof(int));
            }
            var slot = typeof(Slot<>).MakeGenericType(tag);
            slot.GetField(nameof(Slot<byte>.Entries)).SetValue(null, Marshal.UnsafeAddrOfPinnedArrayElement(entries, 0));
            slot.GetField(nameof(Slot<byte>.PeripheralWritten)).SetValue(null, Marshal.GetFunctionPointerForDelegate(peripheralWritten));
            var record = slot.GetMethod(nameof(Slot<byte>.Record)).MethodHandle;
            RuntimeHelpers.PrepareMethod(record, new[] { tag.TypeHandle });
            Recorder = record.GetFunctionPointer();
        }

        public void Clear() => entries[0].Pc = 0;

        public void Add(DataAccess access) => entries[++entries[0].Pc] = access;

        public ReadOnlySpan<DataAccess> All
        {
            [MethodImpl(MethodImplOptions.AggressiveInlining)]
            get => new ReadOnlySpan<DataAccess>(entries, 1, (int)entries[0].Pc);
        }

        // What the library is to call.
        public IntPtr Recorder { get; }

        private readonly DataAccess[] entries;
        // Keeps alive what native code points to.
        private readonly Written peripheralWritten;

        private static int made;

        // The longest block, of instructions that each move 32 registers.
        public const int MostAccesses = 1 << 16;

        private static class Slot<T> where T : struct
        {
            [MethodImpl(MethodImplOptions.AggressiveOptimization)]
            public static void Record(ulong pc, uint operation, ulong address, uint sizeBytes, ulong value)
            {
                var entries = (DataAccess*)Entries;
                if(operation == (uint)MemoryOperation.InsnFetch || entries->Pc >= MostAccesses - 1)
                {
                    return;
                }
                var entry = entries + ++entries->Pc;
                entry->Pc = (uint)pc;
                entry->Address = (uint)address;
                entry->Operation = operation;
                entry->SizeBytes = sizeBytes;
                if(operation == (uint)MemoryOperation.MemoryIOWrite)
                {
                    ((delegate*<ulong, uint, ulong, uint, ulong, void>)PeripheralWritten)(pc, operation, address, sizeBytes, value);
                }
            }

#pragma warning disable CS0649 // They are set by reflection.
            public static IntPtr Entries;
            public static IntPtr PeripheralWritten;
#pragma warning restore CS0649
        }
    }
}
