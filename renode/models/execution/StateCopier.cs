// Saves and restores the state of a pipeline and its memory system, bar caches. It finds the fields by
// reflection, so that a new rule cannot be left out by mistake. Those classes keep to this:
//   - A `long` is the number of a cycle, or a total that no rule reads.
//   - What changes is in fields, structs and arrays of this assembly's classes, and not in collections.
// Cycles are saved relative to the present, so the same situation gives the same bytes at any time.
namespace Antmicro.Renode.Peripherals.Cipherbench
{
    using System;
    using System.Collections.Generic;
    using System.Linq;
    using System.Reflection;
    using System.Reflection.Emit;
    using System.Runtime.CompilerServices;
    using System.Runtime.InteropServices;

    internal sealed class StateCopier
    {
        public StateCopier(Pipeline pipeline)
        {
            this.pipeline = pipeline;
            var method = new DynamicMethod("Exchange", null, new[] { typeof(StateCopier), typeof(object[]) }, true);
            var found = new List<object>();
            EmitObject(method.GetILGenerator(), found, pipeline);
            method.GetILGenerator().Emit(OpCodes.Ret);
            exchange = method.CreateDelegate<Action<StateCopier, object[]>>();
            parts = found.ToArray();
        }

        // What they hold is not copied.
        public List<LineCache> Caches { get; } = new List<LineCache>();

        // The words are valid until the next call.
        [MethodImpl(MethodImplOptions.AggressiveOptimization)]
        public ReadOnlySpan<ulong> Save()
        {
            (saving, position, now) = (true, 0, pipeline.Now);
            exchange(this, parts);
            return MemoryMarshal.Cast<byte, ulong>(buffer.AsSpan(0, (position + 7) & ~7));
        }

        [MethodImpl(MethodImplOptions.AggressiveOptimization)]
        public void Restore(ReadOnlySpan<ulong> state)
        {
            MemoryMarshal.AsBytes(state).CopyTo(buffer);
            (saving, position, now) = (false, 0, pipeline.Now);
            exchange(this, parts);
        }

        private void EmitObject(ILGenerator code, List<object> found, object part)
        {
            if(found.Any(known => ReferenceEquals(known, part)))
            {
                return;
            }
            var index = found.Count;
            found.Add(part);
            foreach(var field in Fields(part.GetType()))
            {
                if(!field.IsInitOnly)
                {
                    EmitField(code, index, field);
                }
                else if(field.GetValue(part) is object value && !field.FieldType.IsValueType)
                {
                    EmitConstantReference(code, found, value);
                }
            }
        }

        private void EmitConstantReference(ILGenerator code, List<object> found, object value)
        {
            if(value is object[] objects)
            {
                Array.ForEach(objects, each => EmitConstantReference(code, found, each));
            }
            else if(value is LineCache cache)
            {
                Caches.Add(cache);
            }
            else if(value is Array)
            {
                found.Add(value);
                EmitPart(code, found.Count - 1);
                code.Emit(OpCodes.Call, (value is long[]) ? Own(nameof(Cycles)) : Own(nameof(Values), value.GetType().GetElementType()));
            }
            else if(value?.GetType().Assembly == typeof(StateCopier).Assembly)
            {
                EmitObject(code, found, value);
            }
        }

        private static void EmitField(ILGenerator code, int index, params FieldInfo[] path)
        {
            var type = path[^1].FieldType;
            if(type.IsValueType && !type.IsPrimitive && !type.IsEnum)
            {
                Array.ForEach(Fields(type), inner => EmitField(code, index, path.Append(inner).ToArray()));
                return;
            }
            EmitPart(code, index);
            Array.ForEach(path, field => code.Emit(OpCodes.Ldflda, field));
            code.Emit(OpCodes.Call, type == typeof(long) ? Own(nameof(Cycle)) : type.IsValueType ? Own(nameof(Value), type) : Own(nameof(Reference)));
        }

        private static void EmitPart(ILGenerator code, int index)
        {
            code.Emit(OpCodes.Ldarg_0);
            code.Emit(OpCodes.Ldarg_1);
            code.Emit(OpCodes.Ldc_I4, index);
            code.Emit(OpCodes.Ldelem_Ref);
        }

        private static FieldInfo[] Fields(Type type) => type == null
            ? Array.Empty<FieldInfo>()
            : type.GetFields(Declared).Concat(Fields(type.BaseType)).ToArray();

        private static MethodInfo Own(string name, Type argument = null)
        {
            var method = typeof(StateCopier).GetMethod(name, Declared);
            return argument == null ? method : method.MakeGenericMethod(argument);
        }

        [MethodImpl(MethodImplOptions.AggressiveOptimization)]
        private void Value<T>(ref T field) where T : struct
        {
            ref var slot = ref buffer[position];
            position += Unsafe.SizeOf<T>();
            if(saving)
            {
                Unsafe.WriteUnaligned(ref slot, field);
            }
            else
            {
                field = Unsafe.ReadUnaligned<T>(ref slot);
            }
        }

        [MethodImpl(MethodImplOptions.AggressiveOptimization)]
        private void Values<T>(T[] array) where T : struct
        {
            var bytes = MemoryMarshal.AsBytes(array.AsSpan());
            var slots = buffer.AsSpan(position, bytes.Length);
            position += bytes.Length;
            (saving ? bytes : slots).CopyTo(saving ? slots : bytes);
        }

        [MethodImpl(MethodImplOptions.AggressiveOptimization)]
        private void Cycle(ref long field)
        {
            var offset = (int)(Math.Clamp(field, now - ForgottenCycles, now + int.MaxValue) - now);
            Value(ref offset);
            field = saving ? field : now + offset;
        }

        [MethodImpl(MethodImplOptions.AggressiveOptimization)]
        private void Cycles(long[] array)
        {
            for(var i = 0; i < array.Length; i++)
            {
                Cycle(ref array[i]);
            }
        }

        [MethodImpl(MethodImplOptions.AggressiveOptimization)]
        private void Reference(ref object field)
        {
            var number = 0;
            if(saving && field != null && !numbers.TryGetValue(field, out number))
            {
                numbers[field] = number = referred.Count;
                referred.Add(field);
            }
            Value(ref number);
            field = referred[number];
        }

        private bool saving;
        private int position;
        private long now;

        private readonly Pipeline pipeline;
        private readonly object[] parts;
        private readonly Action<StateCopier, object[]> exchange;
        private readonly byte[] buffer = new byte[1 << 18];
        private readonly Dictionary<object, int> numbers = new Dictionary<object, int>(ReferenceEqualityComparer.Instance);
        private readonly List<object> referred = new List<object> { null };

        // No rule tells apart two cycles that are both so long ago.
        private const long ForgottenCycles = 256;
        private const BindingFlags Declared = BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.DeclaredOnly;
    }
}
