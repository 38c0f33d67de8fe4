// .NET calls this in place of Renode's own Main when DOTNET_STARTUP_HOOKS names the compiled models.
// host/cipherbench/bench/renode_process.py sets that up. In an ordinary Renode it is never called.
using System;
using System.IO;
using System.Runtime.CompilerServices;
using System.Runtime.Loader;

internal static class StartupHook
{
    public static void Initialize()
    {
        var folder = Path.GetDirectoryName(typeof(StartupHook).Assembly.Location);
        var installed = new AssemblyDependencyResolver(Environment.GetEnvironmentVariable("CIPHERBENCH_RENODE_DLL"));
        // Renode starts by taking apart every .dll beside this one. The link has a folder to itself.
        var alone = Path.Combine(folder, "alone", "Infrastructure.bin");
        AssemblyLoadContext.Default.Resolving += (context, name) =>
            (name.Name == "Infrastructure" ? alone : installed.ResolveAssemblyToPath(name)) is string path ? context.LoadFromAssemblyPath(path) : null;
        AssemblyLoadContext.Default.ResolvingUnmanagedDll += (_, name) =>
            installed.ResolveUnmanagedDllToPath(name) is string path ? System.Runtime.InteropServices.NativeLibrary.Load(path) : IntPtr.Zero;
        Run();
    }

    // Apart, because compiling it needs the handlers above.
    [MethodImpl(MethodImplOptions.NoInlining)]
    private static void Run() => Antmicro.Renode.Peripherals.Cipherbench.QuickStart.Run();
}
