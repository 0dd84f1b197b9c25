using System;
using System.Linq;
using System.Reflection;
using System.Reflection.Emit;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Text.RegularExpressions;
using Hindbrain;

/// <summary>Prints C that compiles only if each struct lies in memory as the header has it.</summary>
static class Layouts
{
    public static void PrintAssertions()
    {
        Console.WriteLine("#include <hindbrain.h>");
        Type[] members = { typeof(Flag), typeof(OptionalFlag), typeof(Text) };
        foreach (Type type in typeof(Tick).Assembly.GetExportedTypes().Except(members))
        {
            if (type.IsValueType && !type.IsEnum && !type.IsGenericType)
                PrintStruct(type);
        }
    }

    static void PrintStruct(Type type)
    {
        RequireBlittable(type);
        string name = "hb_" + Snake(type.Name);
        Assert($"sizeof({name}) == {SizeOf(type)}");
        foreach (FieldInfo field in type.GetFields())
        {
            string member = field.Name switch
            {
                "Using" => "is_using",
                "Class" => "sound_class",
                "Items" => Snake(type.Name),
                _ => Snake(field.Name),
            };
            (int offset, int size) = (OffsetOf(field), SizeOf(field.FieldType));
            if (field.FieldType.Name == typeof(Slice<>).Name)
            {
                size = IntPtr.Size;
                Assert($"offsetof({name}, {member}_count) == {offset + size}");
            }
            Assert($"offsetof({name}, {member}) == {offset} && sizeof((({name} *)0)->{member}) == {size}");
        }
    }

    static void RequireBlittable(Type type)
    {
        if (!type.IsValueType || type == typeof(bool) || type == typeof(char))
            throw new InvalidOperationException($"{type} is not blittable");
        if (type.IsPrimitive || type.IsEnum)
            return;
        if (!type.IsLayoutSequential)
            throw new InvalidOperationException($"{type} has no fixed layout");
        foreach (FieldInfo field in type.GetFields(BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic))
            RequireBlittable(field.FieldType);
    }

    static int SizeOf(Type type) =>
        (int)typeof(Unsafe).GetMethod(nameof(Unsafe.SizeOf)).MakeGenericMethod(type).Invoke(null, null);

    /// <summary>Where it really is. <see cref="Marshal.OffsetOf"/> says where a marshalled copy would have it.</summary>
    static int OffsetOf(FieldInfo field)
    {
        var method = new DynamicMethod("OffsetOf", typeof(int), null);
        ILGenerator code = method.GetILGenerator();
        LocalBuilder value = code.DeclareLocal(field.DeclaringType);
        code.Emit(OpCodes.Ldloca, value);
        code.Emit(OpCodes.Ldflda, field);
        code.Emit(OpCodes.Ldloca, value);
        code.Emit(OpCodes.Sub);
        code.Emit(OpCodes.Conv_I4);
        code.Emit(OpCodes.Ret);
        return (int)method.Invoke(null, null);
    }

    static string Snake(string name) => Regex.Replace(name, "(?<!^)(?=[A-Z])", "_").ToLowerInvariant();

    static void Assert(string condition) => Console.WriteLine($"_Static_assert({condition}, \"C# differs\");");
}
