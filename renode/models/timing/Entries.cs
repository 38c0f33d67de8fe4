// The entries of catalogue/cores and catalogue/memories, read when the models are loaded.
namespace Antmicro.Renode.Peripherals.Cipherbench
{
    using System;
    using System.Collections.Generic;
    using System.Globalization;
    using System.IO;
    using System.Linq;
    using System.Reflection;
    using Antmicro.Renode.Core;
    using Antmicro.Renode.Exceptions;

    public static class Entries
    {
        public static void ReadCatalogue(this Emulation emulation, string folder)
        {
            cores = Read<Core>(Path.Combine(folder, "cores"));
            memories = Read<Chip>(Path.Combine(folder, "memories"));
            foreach(var core in cores.Values.ToArray())
            {
                foreach(var alias in core.Aliases)
                {
                    cores[alias] = core;
                }
            }
        }

        public static Dictionary<string, Core> Cores => cores ?? throw Unread;

        public static Dictionary<string, Chip> Memories => memories ?? throw Unread;

        // An instance of the class that an entry names.
        internal static T New<T>(string name, params object[] arguments)
        {
            var type = typeof(T).Assembly.GetType($"{typeof(T).Namespace}.{name}")
                ?? throw new ConstructionException($"The catalogue names the class {name}, which the models lack");
            return (T)type.GetConstructors().Single().Invoke(BindingFlags.DoNotWrapExceptions, null, arguments, null);
        }

        // Renode has no reader for TOML. These files are flat, with each key and its value on one
        // line. The key line_bytes sets the field LineBytes, and a key with no field is the host's.
        private static Dictionary<string, T> Read<T>(string folder) where T : new()
        {
            var entries = new Dictionary<string, T>();
            foreach(var file in Directory.GetFiles(folder, "*.toml").OrderBy(name => name, StringComparer.Ordinal))
            {
                var entry = entries[Path.GetFileNameWithoutExtension(file)] = new T();
                foreach(var line in File.ReadAllLines(file))
                {
                    var parts = line.Split('#')[0].Split('=', 2, StringSplitOptions.TrimEntries);
                    var name = parts[0].Trim(Quotes).Replace("_", "");
                    var field = typeof(T).GetField(name, BindingFlags.Public | BindingFlags.Instance | BindingFlags.IgnoreCase);
                    try
                    {
                        field?.SetValue(entry, Value(parts.Last(), field.FieldType));
                    }
                    catch(Exception error) when(error is FormatException or OverflowException or ArgumentException)
                    {
                        throw new RecoverableException($"{file}: {parts[0]}: {error.Message}");
                    }
                }
            }
            return entries;
        }

        private static object Value(string text, Type type)
        {
            if(type == typeof(string[]))
            {
                return text.StartsWith('[') && text.EndsWith(']')
                    ? text[1..^1].Split(Separators, StringSplitOptions.RemoveEmptyEntries)
                    : throw new FormatException("Write the list on one line.");
            }
            if(type == typeof(string) || type.IsEnum)
            {
                return type.IsEnum ? Enum.Parse(type, text.Trim(Quotes)) : text.Trim(Quotes);
            }
            var plain = text.Replace("_", "");
            var radix = plain.ElementAtOrDefault(1) switch { 'x' => 16, 'o' => 8, 'b' => 2, _ => 10 };
            return Convert.ChangeType(radix == 10 ? plain : Convert.ToUInt32(plain[2..], radix), type, CultureInfo.InvariantCulture);
        }

        private static ConstructionException Unread => new("The models have no catalogue. Load them by including renode/models.resc");

        private static Dictionary<string, Core> cores;
        private static Dictionary<string, Chip> memories;

        private static readonly char[] Quotes = { '"', '\'' };
        private static readonly char[] Separators = { '"', '\'', ',', ' ', '\t' };
    }
}
