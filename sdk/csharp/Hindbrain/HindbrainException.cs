using System;

namespace Hindbrain
{
    /// <summary>A call failed. After ErrorRefused and ErrorInvalid the match goes on.</summary>
    public sealed class HindbrainException : Exception
    {
        internal HindbrainException(ResultCode code, string cause) : base(cause) => Code = code;

        public ResultCode Code { get; }
    }
}
