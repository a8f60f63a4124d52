import type { Project } from './project'

export const go: Project = {
  toolchains: ['go'],
  files: {
    'go.mod': 'module sample\n\ngo 1.21\n',
    'sum.go': 'package sample\n\nfunc Sum(a, b int) int { return a + b }\n',
    'sum_test.go':
      'package sample\n\nimport "testing"\n\nfunc TestSum(t *testing.T) {\n\tif Sum(1, 2) != 3 {\n\t\tt.Fail()\n\t}\n}\n',
  },
  work: `echo 'const Zero = 0' >> sum.go; gofmt -w sum.go`,
  passed: /ok\s+sample/,
}

export const cargo: Project = {
  toolchains: ['cargo'],
  files: {
    '.gitignore': 'target/\n',
    'Cargo.toml': '[package]\nname = "sample"\nversion = "1.0.0"\nedition = "2021"\n',
    'src/lib.rs': 'pub fn sum(a: u8, b: u8) -> u8 { a + b }\n\n#[test]\nfn sums() { assert_eq!(sum(1, 2), 3) }\n',
  },
  setUp: async ({ sh }) => void (await sh('cargo generate-lockfile --offline')),
  work: `echo 'pub const ZERO: u8 = 0;' >> src/lib.rs`,
  passed: /1 passed/,
}

const plugin = (name: string, version: string, more = '') =>
  `<plugin><artifactId>maven-${name}-plugin</artifactId><version>${version}</version>${more}</plugin>`
/** Debian's compiler plugin asks for a version of this library that Debian no longer has. */
const PLEXUS_UTILS =
  '<dependencies><dependency><groupId>org.codehaus.plexus</groupId><artifactId>plexus-utils</artifactId><version>2.x</version></dependency></dependencies>'

/** Its plugins and JUnit come from Debian 12's repository on disk, which stands in for the central one. */
export const maven: Project = {
  toolchains: ['maven'],
  files: {
    '.gitignore': 'target/\n',
    '.mvn/maven.config': '--settings=.mvn/settings.xml\n',
    '.mvn/settings.xml':
      '<settings><mirrors><mirror><id>debian</id><mirrorOf>*</mirrorOf><url>file:///usr/share/maven-repo</url></mirror></mirrors></settings>\n',
    'pom.xml': `<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>sample</groupId><artifactId>sample</artifactId><version>1</version>
  <properties><maven.compiler.source>11</maven.compiler.source><maven.compiler.target>11</maven.compiler.target></properties>
  <dependencies>
    <dependency><groupId>junit</groupId><artifactId>junit</artifactId><version>4.x</version><scope>test</scope></dependency>
  </dependencies>
  <build><plugins>${plugin('resources', '3.3.0')}${plugin('compiler', '3.10.1', PLEXUS_UTILS)}${plugin('surefire', '2.22.3')}</plugins></build>
</project>
`,
    'src/main/java/Sum.java': 'class Sum { static int of(int a, int b) { return a + b; } }\n',
    'src/test/java/SumTest.java':
      'public class SumTest { @org.junit.Test public void sums() { org.junit.Assert.assertEquals(3, Sum.of(1, 2)); } }\n',
  },
  // The first run of the checks must have left its downloads in the home that lasts.
  work: `test -d ~/.m2/repository/junit; echo 'class Zero {}' > src/main/java/Zero.java`,
  passed: /Tests run: 1, Failures: 0/,
}

export const cmake: Project = {
  toolchains: ['cmake'],
  files: {
    '.gitignore': 'build/\n',
    'CMakeLists.txt':
      'cmake_minimum_required(VERSION 3.20)\nproject(sample C)\nenable_testing()\nadd_executable(sum sum.c)\nadd_test(NAME sums COMMAND sum)\n',
    'sum.c': 'int main(void) { return 1 + 2 != 3; }\n',
  },
  work: `echo 'int zero = 0;' >> sum.c`,
  passed: /100% tests passed/,
}
