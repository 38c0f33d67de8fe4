// The model's ties to tlib, the C library in which Renode runs code. Renode wraps each hook in an
// address translation or a pause guard that costs more than the whole model, and has no cheap way
// to turn one off or to read a register. So this goes to the library directly.
namespace Antmicro.Renode.Peripherals.Cipherbench
{
    using System;
    using System.Reflection;
    using System.Reflection.Emit;
    using System.Runtime.CompilerServices;
    using System.Runtime.InteropServices;
    using Antmicro.Renode.Exceptions;
    using Antmicro.Renode.Peripherals.CPU;

    public sealed unsafe class CpuHooks
    {
        // Returns 0 to leave the block before its first instruction.
        public delegate uint BlockBegin(ulong pc, uint instructions);

        public delegate void MemoryAccess(ulong pc, uint operation, ulong address, uint sizeBytes, ulong value);

        public CpuHooks(TranslationCPU cpu, BlockBegin begin, MemoryAccess access)
        {
            this.cpu = cpu;
            this.begin = begin;
            // These make the library translate code with calls to the hooks in it.
            cpu.SetHookAtBlockBegin((_, _) => { });
            cpu.SetHookAtMemoryAccess((_, _, _, _, _, _) => { });

            var binder = Field(typeof(TranslationCPU), "binder").GetValue(cpu);
            library = (IntPtr)Field(binder.GetType(), "libraryAddress").GetValue(binder);
            var breakpoints = Field(typeof(TranslationCPU), "hooks").GetValue(cpu);
            anyBreakpointDisarmed = Method(breakpoints.GetType(), "get_IsAnyInactive").CreateDelegate<Func<bool>>(breakpoints);
            functionLoggerOf = Reader(Field(typeof(TranslationCPU), "blockBeginInternalHook"));
            renodesBegin = Method(typeof(TranslationCPU), "OnBlockBegin").CreateDelegate<BlockBegin>(cpu);

            // The names spell out the signatures, so a changed signature is simply not found.
            attachBegin = Export("renode_external_attach__FuncUInt32UInt64UInt32__OnBlockBegin");
            var attachAccess = Export("renode_external_attach__ActionUInt64UInt32UInt64UInt32UInt64__OnMemoryAccess");
            reportAccesses = Export("tlib_on_memory_access_event_enabled");
            inlineAccesses = Export("tcg_context_use_tlb");
            readRegister = Export("tlib_get_register_value_32");
            readTotal = Export("tlib_get_total_executed_instructions");
            limitBlocks = Export("tlib_set_maximum_block_size");
            markDirty = Export("mark_tbs_containing_pc_as_dirty");
            discardAll = Export("tlib_invalidate_translation_cache");
            // It does nothing and returns other than 0, without the cost of entering .NET.
            idleBegin = Export("tlib_get_page_size");

            called = new Delegate[] { new BlockBegin(Begin), access };
            activeBegin = Marshal.GetFunctionPointerForDelegate(called[0]);
            Call(attachAccess, Marshal.GetFunctionPointerForDelegate(called[1]));
            Switch(on: true);
        }

        // Translated code stays as it is, so this costs nothing to speak of.
        public void Switch(bool on)
        {
            Call(attachBegin, on ? activeBegin : idleBegin);
            Call(reportAccesses, (IntPtr)(on ? 1 : 0));
            Call(inlineAccesses, IntPtr.Zero);
        }

        // Exact between blocks. The program counter is exact during a bus access too.
        public uint Register(int number) => ((delegate* unmanaged[Cdecl, SuppressGCTransition]<int, uint>)readRegister)(number);

        // From the block hook, which must then return 0: has this block translated anew, and shorter.
        public void Shorten(uint pc, int instructions)
        {
            if(lastShortened == (pc, Executed))
            {
                Call(discardAll, IntPtr.Zero);
            }
            lastShortened = (pc, Executed);
            ((delegate* unmanaged[Cdecl]<uint, int, int, void>)markDirty)(pc, 2, 0);
            usualLimit ??= cpu.MaximumBlockSize;
            Call(limitBlocks, (IntPtr)instructions);
        }

        // Instructions in all the blocks that have ended.
        public ulong Executed => ((delegate* unmanaged[Cdecl, SuppressGCTransition]<ulong>)readTotal)();

        [MethodImpl(MethodImplOptions.AggressiveOptimization)]
        private uint Begin(ulong pc, uint instructions)
        {
            if(usualLimit != null)
            {
                Call(limitBlocks, (IntPtr)usualLimit.Value);
                usualLimit = null;
            }
            // Renode's own handler re-arms breakpoints and logs function names. It runs when it must.
            if((anyBreakpointDisarmed() || functionLoggerOf(cpu) != null) && renodesBegin(pc, instructions) == 0)
            {
                return 0;
            }
            return begin(pc, instructions);
        }

        private IntPtr Export(string name) => NativeLibrary.TryGetExport(library, name, out var found) ? found : throw Lacks(name);

        private static void Call(IntPtr function, IntPtr argument) => ((delegate* unmanaged[Cdecl]<IntPtr, void>)function)(argument);

        // FieldInfo.GetValue is too slow for every block.
        private static Func<TranslationCPU, object> Reader(FieldInfo field)
        {
            var method = new DynamicMethod(field.Name, typeof(object), new[] { typeof(TranslationCPU) }, true);
            var code = method.GetILGenerator();
            code.Emit(OpCodes.Ldarg_0);
            code.Emit(OpCodes.Ldfld, field);
            code.Emit(OpCodes.Ret);
            return method.CreateDelegate<Func<TranslationCPU, object>>();
        }

        private static FieldInfo Field(Type type, string name) => type.GetField(name, Any) ?? throw Lacks(name);

        private static MethodInfo Method(Type type, string name) => type.GetMethod(name, Any) ?? throw Lacks(name);

        private static ConstructionException Lacks(string name) =>
            new ConstructionException($"The timing model is made for Renode 1.16.1, and this Renode has no {name}");

        private int? usualLimit;
        private (uint Pc, ulong Executed)? lastShortened;

        private readonly TranslationCPU cpu;
        private readonly BlockBegin begin;
        private readonly BlockBegin renodesBegin;
        private readonly Func<bool> anyBreakpointDisarmed;
        private readonly Func<TranslationCPU, object> functionLoggerOf;
        // Keeps alive what native code points to.
        private readonly Delegate[] called;
        private readonly IntPtr library, attachBegin, activeBegin, idleBegin, reportAccesses, inlineAccesses;
        private readonly IntPtr readRegister, readTotal, limitBlocks, markDirty, discardAll;

        private const BindingFlags Any = BindingFlags.Instance | BindingFlags.NonPublic | BindingFlags.Public;
    }
}
