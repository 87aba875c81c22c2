import java.lang.reflect.*;
import java.util.*;
import java.util.jar.*;
import java.util.stream.*;
import org.apache.xbean.asm9.*;
import org.apache.xbean.asm9.Type;

/** Prints what a jar calls, or leaves unimplemented, that the JVM would only report when it got there. */
public class Linkage {
  static final Set<String> problems = new TreeSet<>();

  public static void main(String[] args) throws Exception {
    int classes = 0;
    try (JarFile jar = new JarFile(args[0])) {
      for (JarEntry entry : Collections.list(jar.entries())) {
        if (!entry.getName().endsWith(".class")) continue;
        ClassReader reader = new ClassReader(jar.getInputStream(entry));
        reader.accept(new Calls(), 0);
        requireImplemented(reader.getClassName());
        classes++;
      }
    }
    problems.forEach(System.out::println);
    System.out.println(classes + " classes");
  }

  static class Calls extends ClassVisitor {
    Calls() {
      super(Opcodes.ASM9);
    }

    @Override
    public MethodVisitor visitMethod(int access, String method, String type, String signature, String[] thrown) {
      return new MethodVisitor(Opcodes.ASM9) {
        @Override
        public void visitMethodInsn(int opcode, String owner, String name, String descriptor, boolean isInterface) {
          if (owner.startsWith("org/apache/")) requirePresent(owner, name + descriptor);
        }

        @Override
        public void visitTypeInsn(int opcode, String owner) {
          if (owner.startsWith("org/apache/")) requirePresent(owner, null);
        }
      };
    }
  }

  static void requirePresent(String owner, String member) {
    try {
      Class<?> type = load(owner);
      Stream<String> constructors = Stream.of(type.getDeclaredConstructors()).map(c -> "<init>" + Type.getConstructorDescriptor(c));
      if (member != null && Stream.concat(constructors, methods(type).map(Linkage::signature)).noneMatch(member::equals)) {
        problems.add("missing " + owner + "." + member);
      }
    } catch (ClassNotFoundException | LinkageError error) {
      problems.add("missing " + owner);
    }
  }

  static void requireImplemented(String name) {
    try {
      Class<?> type = load(name);
      if (Modifier.isAbstract(type.getModifiers())) return;
      Map<Boolean, Set<String>> isAbstract = methods(type).collect(
          Collectors.partitioningBy(m -> Modifier.isAbstract(m.getModifiers()), Collectors.mapping(Linkage::signature, Collectors.toSet())));
      isAbstract.get(true).stream().filter(m -> !isAbstract.get(false).contains(m)).forEach(m -> problems.add(name + " lacks " + m));
    } catch (ClassNotFoundException | LinkageError error) {
      problems.add(name + ": " + error);
    }
  }

  static Stream<Method> methods(Class<?> type) {
    Stream<Class<?>> parents = Stream.concat(Stream.ofNullable(type.isInterface() ? Object.class : type.getSuperclass()), Stream.of(type.getInterfaces()));
    return Stream.concat(Stream.of(type.getDeclaredMethods()), parents.flatMap(Linkage::methods));
  }

  static String signature(Method method) {
    return method.getName() + Type.getMethodDescriptor(method);
  }

  static Class<?> load(String name) throws ClassNotFoundException {
    return Class.forName(name.replace('/', '.'), false, Linkage.class.getClassLoader());
  }
}
