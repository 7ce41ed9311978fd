// The words that the operators' bodies and the kernels share.
#define zero ((number)0)
#define one ((number)1)
#define infinity ((number)INFINITY)
#define PARAMETER(k) , __global const real* array##k
